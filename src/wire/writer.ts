/** Instants and positions travel as whole ticks. */
export const TICKS_PER_SECOND = 100_000;
export const RUN_BYTES = 6;

const encoder = new TextEncoder();

export function toTicks(seconds: number): number {
  return Math.round(seconds * TICKS_PER_SECOND);
}

/** Builds bytes in a buffer that grows, and is used again after `take`. */
export class Writer {
  length = 0;
  #bytes = new Uint8Array(256);
  #view = new DataView(this.#bytes.buffer);

  byte(value: number): void {
    this.#makeRoom(1);
    this.#bytes[this.length++] = value;
  }

  /** Little-endian, in exactly `count` bytes. */
  fixed(value: number, count: number): void {
    for (let i = 0, rest = value; i < count; i++, rest = Math.floor(rest / 256)) this.byte(rest % 256);
  }

  /** Seven bits a byte, lowest first. Up to 2^53, so no bit operators. */
  uint(value: number): void {
    this.#makeRoom(8);
    let rest = Math.min(value, Number.MAX_SAFE_INTEGER);
    for (; rest > 127; rest = Math.floor(rest / 128)) this.#bytes[this.length++] = (rest % 128) + 128;
    this.#bytes[this.length++] = rest;
  }

  int(value: number): void {
    this.uint(zigzag(value));
  }

  float32(value: number): void {
    this.#makeRoom(4);
    this.#view.setFloat32(this.length, value, true);
    this.length += 4;
  }

  /** Exact, and short for what people type: thousandths take one to three bytes. */
  number(value: number): void {
    const thousandths = Math.round(value * 1000);
    if (thousandths / 1000 === value && Math.abs(thousandths) < 2 ** 31) {
      this.uint(zigzag(thousandths) + 2);
    } else if (Math.fround(value) === value) {
      this.byte(1);
      this.float32(value);
    } else {
      this.byte(0);
      this.#makeRoom(8);
      this.#view.setFloat64(this.length, value, true);
      this.length += 8;
    }
  }

  raw(bytes: Uint8Array): void {
    this.#makeRoom(bytes.length);
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  text(value: string): void {
    const bytes = encoder.encode(value);
    this.uint(bytes.length);
    this.raw(bytes);
  }

  json(value: unknown): void {
    this.text(JSON.stringify(value));
  }

  /** A tag and a length before what `write` adds, so that a reader which does not know the tag can skip it. */
  section(tag: number, write: () => void): void {
    const start = this.openSection(tag);
    write();
    this.closeSection(start);
  }

  /** A length before what `write` adds. */
  nested(write: () => void): void {
    this.byte(0);
    const start = this.length - 2;
    write();
    this.closeSection(start);
  }

  /** The halves of `section`, for what runs for every peer on every tick and so makes no closure. */
  openSection(tag: number): number {
    this.byte(tag);
    this.byte(0);
    return this.length - 2;
  }

  closeSection(start: number): void {
    const size = this.length - start - 2;
    let extra = 0;
    for (let rest = size; rest > 127; rest >>>= 7) extra++;
    this.#makeRoom(extra + 8);
    if (extra > 0) this.#bytes.copyWithin(start + 2 + extra, start + 2, this.length);
    this.length = start + 1;
    this.uint(size);
    this.length += size;
  }

  /** A copy of what was written. The writer is then empty. */
  take(): Uint8Array {
    const bytes = this.#bytes.slice(0, this.length);
    this.length = 0;
    return bytes;
  }

  /** As `take`, but with no copy: it holds until the next write. */
  takeView(): Uint8Array {
    const view = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return view;
  }

  #makeRoom(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array((this.length + count) * 2);
    larger.set(this.#bytes);
    this.#bytes = larger;
    this.#view = new DataView(larger.buffer);
  }
}

function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}
