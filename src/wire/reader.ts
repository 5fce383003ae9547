import { LARGEST_NUMBER } from "../base/checks.ts";
import { PlayheadError } from "../base/errors.ts";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const scratch = new DataView(new ArrayBuffer(8));

export function malformed(problem: string): PlayheadError {
  return new PlayheadError("protocol", problem);
}

/** The other half of `Writer`. It trusts no length, and gives only finite numbers. */
export class Reader {
  readonly #bytes: Uint8Array;
  readonly #end: number;
  #at: number;

  constructor(bytes: Uint8Array, from = 0, end = bytes.length) {
    this.#bytes = bytes;
    this.#at = from;
    this.#end = end;
  }

  get hasMore(): boolean {
    return this.#at < this.#end;
  }

  get bytesLeft(): number {
    return this.#end - this.#at;
  }

  byte(): number {
    return this.#bytes[this.#skip(1)];
  }

  fixed(count: number): number {
    let value = 0;
    for (let i = 0; i < count; i++) value += this.byte() * 256 ** i;
    return value;
  }

  uint(most = Number.MAX_SAFE_INTEGER): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 49; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (value > most) break;
      if (byte < 128) return value;
    }
    throw malformed("a count or an index is out of range");
  }

  int(): number {
    return unzigzag(this.uint());
  }

  float32(): number {
    return inRange(this.#float(4).getFloat32(0, true), LARGEST_NUMBER);
  }

  number(largest = LARGEST_NUMBER): number {
    const head = this.uint();
    const value =
      head > 1
        ? unzigzag(head - 2) / 1000
        : head === 1
          ? this.#float(4).getFloat32(0, true)
          : this.#float(8).getFloat64(0, true);
    return inRange(value, largest);
  }

  nonNegative(largest = LARGEST_NUMBER): number {
    const value = this.number(largest);
    if (value < 0) throw malformed("a duration or a weight is negative");
    return value;
  }

  text(): string {
    const from = this.#skip(this.uint());
    try {
      return decoder.decode(this.#bytes.subarray(from, this.#at));
    } catch {
      throw malformed("a text is not UTF-8");
    }
  }

  json(): unknown {
    const text = this.text();
    try {
      return JSON.parse(text);
    } catch {
      throw malformed("a text is not JSON");
    }
  }

  /** A count, and then that many items. Each takes a byte at least, so the count cannot run away. */
  list<T>(readItem: () => T, most = Infinity): T[] {
    const items = [];
    for (let count = this.uint(Math.min(most, this.#end - this.#at)); count > 0; count--) items.push(readItem());
    return items;
  }

  /** A length, and a reader for that many bytes. */
  nested(): Reader {
    const from = this.#skip(this.uint());
    return new Reader(this.#bytes, from, this.#at);
  }

  /** Another reader of what is left. */
  copy(): Reader {
    return new Reader(this.#bytes, this.#at, this.#end);
  }

  #float(size: number): DataView {
    const from = this.#skip(size);
    for (let i = 0; i < size; i++) scratch.setUint8(i, this.#bytes[from + i]);
    return scratch;
  }

  #skip(count: number): number {
    if (count > this.#end - this.#at) throw malformed("it ends too early");
    this.#at += count;
    return this.#at - count;
  }
}

function unzigzag(value: number): number {
  return value % 2 === 1 ? -(value + 1) / 2 : value / 2;
}

function inRange(value: number, largest: number): number {
  if (!(Math.abs(value) <= largest)) throw malformed("a number is out of range");
  return value + 0;
}
