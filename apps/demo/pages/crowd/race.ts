import type { Crowd } from "./engines.ts";

const ROUNDS = 120;
/** A large crowd gets fewer rounds. */
const LONGEST_MS = 4000;

/** Times crowds side by side, so that each meets the same load, whichever is on show. */
export class Race {
  readonly #entrants: { crowd: Crowd; times: number[] }[];
  #rounds = 0;
  #spent = 0;

  constructor(crowds: Crowd[]) {
    this.#entrants = crowds.map((crowd) => ({ crowd, times: [] }));
  }

  get isOver(): boolean {
    return this.#rounds >= ROUNDS || this.#spent >= LONGEST_MS;
  }

  /** Runs one round, and more while `budget` milliseconds last. */
  run(budget: number): void {
    const start = performance.now();
    const entrants = this.#entrants;
    do {
      // Whichever runs first warms three.js's code for the others, so they take it in turns.
      for (const i of entrants.keys()) {
        const { crowd, times } = entrants[(i + this.#rounds) % entrants.length];
        times.push(crowd.animate());
      }
      this.#rounds++;
    } while (!this.isOver && performance.now() - start < budget);
    this.#spent += performance.now() - start;
  }

  /** Each crowd's median, in milliseconds. The first half is left out: the browser is still compiling then. */
  costs(): number[] {
    return this.#entrants.map(({ times }) => {
      const warm = times.slice(times.length >> 1).sort((a, b) => a - b);
      return warm[warm.length >> 1];
    });
  }
}
