import { SPEEDS } from "../../gaits.ts";
import { Keys } from "./keys.ts";
import { Stick } from "./stick.ts";

/** What the player asks for, by the keyboard or by dragging on the picture. */
export class Controls {
  readonly #keys: Keys;
  readonly #stick: Stick;

  constructor(surface: HTMLElement, actions: { strike(): void; smash(): void; roll(): void }) {
    this.#keys = new Keys({ KeyJ: () => actions.strike(), KeyK: () => actions.smash(), KeyL: () => actions.roll() });
    this.#stick = new Stick(surface);
  }

  get holdsStrike(): boolean {
    return this.#keys.isDown("KeyJ");
  }

  /** In metres a second, in the world. */
  velocity(): number[] {
    const { tilt } = this.#stick;
    if (tilt.some(Boolean)) return tilt.map((share) => share * SPEEDS.run);
    const speed = this.#keys.isDown("ShiftLeft", "ShiftRight") ? SPEEDS.walk : SPEEDS.run;
    return this.#keys.direction().map((share) => share * speed);
  }
}
