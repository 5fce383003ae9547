import type { Truth } from "../../messages.ts";
import type { Figure } from "../common/character.ts";
import { el, setText } from "../common/dom.ts";
import { Pane, Timeline } from "../common/pane.ts";
import type { Screen } from "./screens.ts";
import { phaseError } from "./truth.ts";

/** One frame at 60 Hz. */
const UNSEEN = 1 / 60;

/** A screen in front of the server's silhouette, with the distance between the two. */
export class PhasePane extends Pane {
  readonly screen: Screen;
  /** In seconds. Undefined unless it shows the playback that the server plays. */
  error: number | undefined;
  readonly #reading = el("output", "reading");
  readonly #label = el("p");
  readonly #timeline = new Timeline();
  readonly #markTruth = this.#timeline.mark("truth");
  readonly #markShown = this.#timeline.mark("shown");

  constructor(title: string, subtitle: string, screen: Screen, silhouette: Figure) {
    super(title, subtitle);
    this.screen = screen;
    this.view.leastAspect = 1.05;
    this.view.scene.add(screen.figure.root);
    this.view.beforeDraw = () => this.view.scene.add(silhouette.root);
    this.footer.append(this.#timeline.element, el("div", "readout", this.#label, this.#reading));
  }

  update(truth: Truth | undefined, frameInterval: number): void {
    const { shown, status, figure } = this.screen;
    figure.root.visible = shown !== undefined;
    const time = truth && shown?.id === truth.id ? shown.time : undefined;
    this.error = truth && time !== undefined ? phaseError(time, truth) : undefined;
    const length = truth?.duration || 1;
    this.#markTruth(truth && truth.time / length);
    this.#markShown(time === undefined ? undefined : time / length);

    if (this.error !== undefined) {
      const ms = this.error * 1000;
      const tone = this.error < UNSEEN ? "good" : this.error < frameInterval ? "warn" : "bad";
      setText(this.#reading, `${ms.toFixed(ms < 100 ? 1 : 0)} ms`, tone);
    } else
      setText(this.#reading, shown ? "news on its way" : status === "absent" ? "not here yet" : "joining", "quiet");
    const isCut = shown !== undefined && status === "offline";
    setText(this.#label, isCut ? "disconnected" : "phase error", isCut ? "warn" : "");
  }
}
