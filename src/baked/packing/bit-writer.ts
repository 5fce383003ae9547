import { nextExpectedSize, ORDERS, predict } from "../../files/packed/series.ts";

/** Writes numbers in as few bits as they need, for `BitReader`. docs/baking.md describes each code. */
export class BitWriter {
  #bytes = new Uint8Array(1024);
  /** In bits. */
  #at = 0;

  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, Math.ceil(this.#at / 8));
  }

  bits(value: number, count: number): void {
    if (this.#at + count > this.#bytes.length * 8) {
      const larger = new Uint8Array(this.#bytes.length * 2);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    // Values may pass 32 bits, so they are halved and not shifted.
    for (let at = this.#at + count - 1, rest = value; at >= this.#at; at--, rest = Math.floor(rest / 2)) {
      this.#bytes[at >>> 3] |= (rest % 2) << (7 - (at & 7));
    }
    this.#at += count;
  }

  natural(value: number): void {
    this.bits(value + 1, naturalBits(value));
  }

  integer(value: number): void {
    this.natural(fold(value));
  }

  /** With whichever order of prediction takes the fewest bits. */
  series(series: Float64Array): void {
    const costs = ORDERS.map((order) => costOf(series, order));
    const order = costs.indexOf(Math.min(...costs));
    this.bits(order, 2);
    forEachError(series, order, (error, size, surprise) => {
      this.integer(surprise);
      if (size === 0) return;
      this.bits(Number(error < 0), 1);
      this.bits(Math.abs(error) - 2 ** (size - 1), size - 1);
    });
  }
}

function costOf(series: Float64Array, order: number): number {
  if (order === 0) return series.every((value) => value === series[0]) ? 0 : Infinity;
  let cost = 0;
  forEachError(series, order, (_, size, surprise) => {
    cost += naturalBits(fold(surprise)) + size;
  });
  return cost;
}

/** `surprise` is how many bits larger an error is than expected. */
function forEachError(
  series: Float64Array,
  order: number,
  visit: (error: number, size: number, surprise: number) => void,
): void {
  let expected = 0;
  for (let i = 0; i < (order === 0 ? 1 : series.length); i++) {
    const error = series[i] - predict(series, i, order);
    const size = bitLength(Math.abs(error));
    visit(error, size, size - Math.floor(expected));
    expected = nextExpectedSize(expected, size);
  }
}

/** 0, -1, 1, -2, 2 become 0, 1, 2, 3, 4. */
function fold(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

function naturalBits(value: number): number {
  return 2 * bitLength(value + 1) - 1;
}

function bitLength(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 32 + bitLength(Math.floor(value / 2 ** 32));
}
