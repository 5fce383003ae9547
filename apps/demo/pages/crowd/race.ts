import type { Troupe } from "./troupe.ts";

const ROUNDS = 120;
/** A large troupe gets fewer rounds. */
const LONGEST_MS = 4000;

/** Times troupes side by side, so that each meets the same load, whichever is on show. */
export class Race {
  readonly #entrants: { troupe: Troupe; times: number[] }[];
  #rounds = 0;
  #spent = 0;

  constructor(troupes: Troupe[]) {
    this.#entrants = troupes.map((troupe) => ({ troupe, times: [] }));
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
        const { troupe, times } = entrants[(i + this.#rounds) % entrants.length];
        times.push(troupe.animate());
      }
      this.#rounds++;
    } while (!this.isOver && performance.now() - start < budget);
    this.#spent += performance.now() - start;
  }

  /** Each troupe's median, in milliseconds. The first half is left out: the browser is still compiling then. */
  costs(): number[] {
    return this.#entrants.map(({ times }) => {
      const warm = times.slice(times.length >> 1).sort((a, b) => a - b);
      return warm[warm.length >> 1];
    });
  }
}
