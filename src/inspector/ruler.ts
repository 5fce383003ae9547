import { element, setText } from "./dom.ts";

/** The stretch of time across a timeline, in seconds. */
export interface TimeRange {
  from: number;
  to: number;
  /** The instant that the ruler calls 0. */
  origin: number;
  /** Where to draw the present. */
  cursor?: number;
}

/** Round times within the range, counted from its origin, each with its place across it from 0 to 1. */
export function ticksOf({ from, to, origin }: TimeRange): { time: number; share: number }[] {
  const width = to - from;
  const step = width > 4 ? 2 : width > 2 ? 1 : 0.5;
  const ticks = [];
  // The margin keeps a tick on the very edge from flickering with rounding.
  for (let i = Math.ceil((from - origin) / step - 1e-6); i * step <= to - origin + 1e-6; i++) {
    ticks.push({ time: i * step + 0, share: (origin + i * step - from) / width });
  }
  return ticks;
}

/** The times above the tracks. */
export class Ruler {
  readonly #scale = element("div");
  readonly element = element("div", "ruler", this.#scale);

  draw(range: TimeRange): void {
    const ticks = ticksOf(range);
    while (this.#scale.childElementCount > ticks.length) this.#scale.lastElementChild?.remove();
    for (const [i, { time, share }] of ticks.entries()) {
      const label = (this.#scale.children[i] ?? this.#scale.appendChild(element("span"))) as HTMLElement;
      setText(label, `${time} s`.replace("-", "−"));
      // Shifted by as much of its own width, so that the first and the last stay inside.
      Object.assign(label.style, { left: `${100 * share}%`, translate: `${-100 * share}%` });
    }
  }
}
