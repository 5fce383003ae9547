import { PACKET_WINDOW } from "../../wire/format.ts";
import type { Writer } from "../../wire/writer.ts";

const MOST_RUNS = 64;

/** Which numbered packets have been taken. */
export class Receipts {
  newest = 0;
  /** Each number sits at its remainder. */
  readonly #taken: number[] = [];

  isWanted(number: number): boolean {
    return number > this.newest - PACKET_WINDOW && !this.#has(number);
  }

  /** True when it shows that an earlier one is late or lost. */
  add(number: number): boolean {
    const skips = number > this.newest + 1;
    this.newest = Math.max(this.newest, number);
    this.#taken[number % PACKET_WINDOW] = number;
    return skips;
  }

  write(out: Writer): void {
    const runs = [0];
    for (
      let number = this.newest;
      number > Math.max(0, this.newest - PACKET_WINDOW) && runs.length < MOST_RUNS;
      number--
    ) {
      if (this.#has(number) === (runs.length % 2 === 1)) runs[runs.length - 1]++;
      else runs.push(1);
    }
    out.uint(this.newest);
    out.uint(runs.length);
    for (const run of runs) out.uint(run);
  }

  #has(number: number): boolean {
    return this.#taken[number % PACKET_WINDOW] === number;
  }
}
