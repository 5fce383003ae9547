import type { Truth } from "../../messages.ts";
import type { Game } from "../common/game.ts";
import { now } from "../common/loop.ts";

const PING_MS = 100;
const SAMPLES = 200;

/**
 * The server's true position. It comes over a socket that the sliders leave alone, with a clock estimate of its own,
 * so that Playhead is not measured against itself.
 */
export class ServerTruth {
  #latest: Truth | undefined;
  readonly #samples: { trip: number; offset: number }[] = [];
  #offset: number | undefined;

  constructor(game: Game) {
    game.on("truth", (truth) => {
      this.#latest = truth;
    });
    game.on("pong", ({ sent, now: serverNow }) => {
      if (this.#samples.push({ trip: now() - sent, offset: serverNow - (sent + now()) / 2 }) > SAMPLES)
        this.#samples.shift();
      this.#offset = this.#samples.reduce((best, sample) => (sample.trip < best.trip ? sample : best)).offset;
    });
    setInterval(() => game.send({ type: "ping", sent: now() }), PING_MS);
  }

  /** Where the server's playback is at this instant. */
  current(): Truth | undefined {
    if (!this.#latest || this.#offset === undefined) return undefined;
    const { at, time, duration, loop } = this.#latest;
    const moved = time + now() + this.#offset - at;
    return { ...this.#latest, time: loop && duration > 0 ? (moved + duration) % duration : Math.min(moved, duration) };
  }
}

/** In seconds. In a loop, the shorter way round. */
export function phaseError(time: number, truth: Truth): number {
  const gap = Math.abs(time - truth.time);
  return truth.loop ? Math.min(gap, Math.abs(truth.duration - gap)) : gap;
}
