import { el } from "./dom.ts";
import { disc, View } from "./stage.ts";

/** A titled view of a podium, with room for a readout below. */
export class Pane {
  readonly view = new View();
  readonly footer = el("footer");
  readonly element: HTMLElement;

  constructor(title: string, subtitle: string, podiums = [0]) {
    for (const x of podiums) this.view.scene.add(disc(0.8, "#2c3660").translateX(x));
    const heading = el("div", "title", el("h2", "", title), el("p", "", subtitle));
    this.element = el("section", "pane", heading, this.view.element, this.footer);
  }
}

/** A clip from its start to its end, with marks on it. */
export class Timeline {
  readonly element = el("div", "timeline");

  /** Returns the function that puts the mark between two fractions of the clip, or hides it. */
  mark(className: string): (from?: number, to?: number) => void {
    const { style } = this.element.appendChild(el("i", className));
    return (from, to = from) => {
      style.display = from === undefined ? "none" : "";
      if (from === undefined || to === undefined) return;
      style.left = `${100 * from}%`;
      style.width = `${100 * (to - from)}%`;
    };
  }
}
