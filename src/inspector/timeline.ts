import { element, setChildren, setText } from "./dom.ts";
import { COLORS, drawTrack, MOTION_SIGNS } from "./draw-track.ts";
import type { HostHistory, TrackHistory } from "./history.ts";
import { Ruler, type TimeRange } from "./ruler.ts";

/** The tracks of a few hosts, one under another. The inspector and the replay page both show it. */
export class Timeline {
  readonly element = element("div", "timeline");
  readonly #ruler = new Ruler();
  readonly #hostRows = new WeakMap<HostHistory, ReturnType<typeof hostRow>>();
  readonly #trackRows = new WeakMap<TrackHistory, ReturnType<typeof trackRow>>();

  draw(hosts: ReadonlyMap<string, HostHistory>, range: TimeRange): void {
    const canvases = new Map<HTMLCanvasElement, TrackHistory>();
    const sections = [...hosts].map(([id, host]) => {
      const row = this.#hostRows.get(host) ?? hostRow(id);
      this.#hostRows.set(host, row);
      setText(row.note, host.note);
      const tracks = [...host.tracks].map(([name, track]) => {
        const row = this.#trackRows.get(track) ?? trackRow(name);
        this.#trackRows.set(track, row);
        setText(row.sentence, track.explanation?.sentence ?? "");
        row.sentence.title = row.sentence.textContent ?? "";
        row.element.dataset.status = track.explanation?.status ?? "idle";
        canvases.set(row.canvas, track);
        return row.element;
      });
      const graphLines = row.graphLines.slice(0, host.graphLines.length);
      for (const [i, line] of graphLines.entries()) setText(line, host.graphLines[i]);
      setChildren(row.element, [row.heading, ...graphLines, ...tracks]);
      return row.element;
    });
    this.#ruler.draw(range);
    setChildren(this.element, [this.#ruler.element, ...sections]);
    // All are equally wide, and one reading costs one layout.
    const width = canvases.keys().next().value?.clientWidth ?? 0;
    for (const [canvas, track] of canvases) drawTrack(canvas, width, track, range);
  }
}

/** What these colours and the signs of a timeline mean. */
export function legend(kinds: readonly (keyof typeof COLORS)[]): HTMLElement {
  const items = kinds.map((kind) => {
    const isSpan = kind === "predicted" || kind === "waiting" || kind === "scheduled";
    const swatch = element("i", "", isSpan ? "■" : "▼");
    swatch.style.color = COLORS[kind];
    return element("span", "", swatch, kind === "waiting" ? "waiting or hidden" : kind);
  });
  const signs = Object.entries(MOTION_SIGNS).map(([motion, sign]) =>
    element("span", "", element("i", "", sign), motion),
  );
  return element("div", "legend", ...items, ...signs);
}

function hostRow(id: string) {
  const note = element("span", "note");
  const graphLines = [element("p", "states"), element("p", "transition")];
  return { element: element("section", "host"), heading: element("h3", "", nameLabel(id), note), note, graphLines };
}

function trackRow(name: string) {
  const canvas = element("canvas");
  canvas.ariaHidden = "true";
  const sentence = element("p", "sentence");
  return { element: element("div", "track", nameLabel(name), canvas, sentence), canvas, sentence };
}

function nameLabel(name: string): HTMLElement {
  const label = element("bdi", "name");
  setText(label, name);
  label.title = label.textContent ?? "";
  return label;
}
