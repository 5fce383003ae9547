/** A cache line: no matrix straddles two, and no two threads write to one. */
const ALIGNMENT = 64;

function aligned(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;
}

/** Hands out ranges of addresses, lowest first, and joins those that come back. Address 0 is never given out. */
export class Allocator {
  /** Bytes that are out. */
  used = 0;
  /** All from here up is free. */
  top = ALIGNMENT;
  /** The free ranges below `top`, in order, no two touching. */
  private readonly gaps: { start: number; end: number }[] = [];

  take(bytes: number): number {
    const size = aligned(bytes);
    const index = this.gaps.findIndex((gap) => gap.end - gap.start >= size);
    this.used += size;
    if (index < 0) {
      this.top += size;
      return this.top - size;
    }
    const gap = this.gaps[index];
    gap.start += size;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    return gap.start - size;
  }

  give(address: number, bytes: number): void {
    const { gaps } = this;
    const gap = { start: address, end: address + aligned(bytes) };
    this.used -= aligned(bytes);
    let index = 0;
    for (let high = gaps.length; index < high; ) {
      const middle = (index + high) >> 1;
      if (gaps[middle].start < address) index = middle + 1;
      else high = middle;
    }
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0].end;
    if (gaps[index - 1]?.end === gap.start) gap.start = gaps.splice(--index, 1)[0].start;
    if (gap.end === this.top) this.top = gap.start;
    else gaps.splice(index, 0, gap);
  }
}
