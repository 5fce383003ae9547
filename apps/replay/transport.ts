import { clamp } from "../../src/base/numbers.ts";
import { button, element, setText } from "../../src/inspector/dom.ts";
import { followLinks } from "./link.ts";

const FRAME = 1 / 60;
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 8];

/** The scrubber and its buttons. It holds the time that the page shows. */
export class Transport {
  readonly element: HTMLElement;
  readonly #duration: number;
  readonly #play = button("Pause", "Play or pause (space)", () => this.#toggle());
  readonly #scrubber = element("input");
  readonly #clock = element("span", "clock");
  readonly #speed = element("select", "", ...SPEEDS.map((x) => new Option(`${x}×`, `${x}`, x === 1, x === 1)));
  #time = 0;
  #isPlaying = true;
  #advancedAt: number | undefined;

  constructor(duration: number) {
    this.#duration = duration;
    Object.assign(this.#scrubber, { type: "range", min: 0, max: duration, step: "any", ariaLabel: "Time" });
    this.#speed.ariaLabel = "Speed";
    this.#scrubber.addEventListener("input", () => this.#stopAt(this.#scrubber.valueAsNumber));
    this.#scrubber.addEventListener("pointerdown", () => this.#stopAt(this.#time));
    const back = button("‹", "One frame back (←)", () => this.#stopAt(this.#time - FRAME));
    const on = button("›", "One frame on (→)", () => this.#stopAt(this.#time + FRAME));
    this.element = element("div", "transport", this.#play, back, on, this.#scrubber, this.#clock, this.#speed);
    addEventListener("keydown", (event) => this.#onKey(event));
    followLinks(duration, (time) => this.#stopAt(time));
  }

  /** The time to show at this instant of the page's clock. */
  advance(pageTime: number): number {
    // A tab that was hidden goes on from where it was.
    const elapsed = Math.min(0.5, pageTime - (this.#advancedAt ?? pageTime));
    this.#advancedAt = pageTime;
    if (this.#isPlaying) this.#time += elapsed * Number(this.#speed.value);
    if (this.#time >= this.#duration) this.#stopAt(this.#duration);
    this.#scrubber.valueAsNumber = this.#time;
    setText(this.#clock, `${this.#time.toFixed(3)} / ${this.#duration.toFixed(3)} s`);
    setText(this.#play, this.#isPlaying ? "Pause" : "Play");
    return this.#time;
  }

  #toggle(): void {
    if (this.#time >= this.#duration) this.#time = 0;
    this.#isPlaying = !this.#isPlaying;
  }

  #stopAt(time: number): void {
    this.#isPlaying = false;
    this.#time = clamp(time, 0, this.#duration);
  }

  #onKey(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.altKey || event.ctrlKey || event.metaKey || target.matches("[type=search]")) return;
    const step = event.shiftKey ? 1 : FRAME;
    if (event.key === "ArrowLeft") this.#stopAt(this.#time - step);
    else if (event.key === "ArrowRight") this.#stopAt(this.#time + step);
    else if (event.key === " " && !target.matches("button")) this.#toggle();
    else return;
    event.preventDefault();
  }
}
