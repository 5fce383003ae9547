import { el } from "../common/dom.ts";

/** In CSS pixels: how far a finger goes for full speed, and how far it may tremble without moving the character. */
const THROW = 40;
const DEAD_ZONE = 6;

/** A thumbstick for touch and the mouse. Its middle is wherever a drag on the surface began. */
export class Stick {
  /** At most 1 long. Down the screen is +z. */
  tilt: [x: number, z: number] = [0, 0];
  readonly #knob = el("i");
  #drag: PointerEvent | undefined;

  constructor(surface: HTMLElement) {
    surface.append(el("div", "stick", this.#knob));
    surface.style.touchAction = "none";
    surface.addEventListener("pointerdown", (event) => {
      if (this.#drag || event.button !== 0) return;
      this.#drag = event;
      surface.setPointerCapture(event.pointerId);
    });
    surface.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (pointerId === this.#drag?.pointerId) this.#push(clientX - this.#drag.clientX, clientY - this.#drag.clientY);
    });
    surface.addEventListener("lostpointercapture", ({ pointerId }) => {
      if (pointerId !== this.#drag?.pointerId) return;
      this.#drag = undefined;
      this.#push(0, 0);
    });
  }

  #push(right: number, down: number): void {
    const distance = Math.hypot(right, down);
    const scale = distance < DEAD_ZONE ? 0 : 1 / Math.max(distance, THROW);
    this.tilt = [right * scale, down * scale];
    this.#knob.style.translate = this.tilt.map((share) => `${share * 60}%`).join(" ");
  }
}
