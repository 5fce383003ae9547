import { damagedClip } from "../clip-header.ts";
import { nextExpectedSize, predict } from "./series.ts";

/** The errors of predicting 32-bit numbers need no more. */
const MOST_BITS = 36;

/** Reads what `BitWriter` wrote. docs/baking.md describes each code. */
export class BitReader {
  readonly #bytes: Uint8Array;
  readonly #label: string;
  /** In bits. */
  #at = 0;

  constructor(bytes: Uint8Array, label: string) {
    this.#bytes = bytes;
    this.#label = label;
  }

  get isAtEnd(): boolean {
    return Math.ceil(this.#at / 8) === this.#bytes.length;
  }

  bits(count: number): number {
    const end = this.#at + count;
    if (end > this.#bytes.length * 8) throw damagedClip(this.#label, "it has fewer numbers than it describes");
    let value = 0;
    for (let at = this.#at; at < end; at++) value = value * 2 + ((this.#bytes[at >>> 3] >> (7 - (at & 7))) & 1);
    this.#at = end;
    return value;
  }

  natural(): number {
    let zeros = 0;
    while (this.bits(1) === 0) this.#checkSize(++zeros);
    return 2 ** zeros + this.bits(zeros) - 1;
  }

  integer(): number {
    const folded = this.natural();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  series(length: number): Float64Array {
    const series = new Float64Array(length);
    const order = this.bits(2);
    let expected = 0;
    for (let i = 0; i < (order === 0 ? 1 : length); i++) {
      const size = this.#checkSize(Math.floor(expected) + this.integer());
      const error = size === 0 ? 0 : (this.bits(1) ? -1 : 1) * (2 ** (size - 1) + this.bits(size - 1));
      series[i] = predict(series, i, order) + error;
      expected = nextExpectedSize(expected, size);
    }
    return order === 0 ? series.fill(series[0]) : series;
  }

  #checkSize(size: number): number {
    if (size < 0 || size > MOST_BITS) throw damagedClip(this.#label, `it has a number of ${size} bits`);
    return size;
  }
}
