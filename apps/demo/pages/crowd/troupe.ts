import { Vector3 } from "three";
import type { Engine } from "./engines.ts";

const SPACING = 1.05;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export const radiusFor = (count: number): number => SPACING * Math.sqrt(count) + 0.5;

/** The same figures in the same places, playing the same clips, whichever the engine. */
export class Troupe {
  readonly engine: Engine;
  readonly #clips: string[];
  readonly #removers: (() => void)[] = [];
  #animatedAt = performance.now();

  constructor(engine: Engine, clips: string[]) {
    this.engine = engine;
    this.#clips = clips;
  }

  resize(count: number): void {
    for (const remove of this.#removers.splice(count)) remove();
    for (let i = this.#removers.length; i < count; i++) {
      const place = new Vector3().setFromCylindricalCoords(SPACING * Math.sqrt(i), i * GOLDEN_ANGLE, 0);
      this.#removers.push(this.engine.add(place, this.#clips[i % this.#clips.length], (i * 0.37) % 1));
    }
  }

  /** Returns the milliseconds that it took. */
  animate(): number {
    const start = performance.now();
    this.engine.update((start - this.#animatedAt) / 1000);
    this.#animatedAt = start;
    return performance.now() - start;
  }
}
