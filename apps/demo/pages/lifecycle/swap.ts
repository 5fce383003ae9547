import type { ReplicaHost, ReplicaPlayback } from "playhead";
import type { Clip } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import type { Figure } from "../common/character.ts";
import { type Client, openClient } from "../common/client.ts";
import { el, setText } from "../common/dom.ts";
import type { Game } from "../common/game.ts";
import { Pane, Timeline } from "../common/pane.ts";

const SLOW_CROSSFADE = 2;

/** Starts a slow crossfade, and changes the mesh in the middle of it. */
export class Swap extends Pane {
  readonly client: Client;
  readonly #host: ReplicaHost<Clip>;
  readonly #figures: Figure[];
  readonly #caption = el("p");
  readonly #timeline = new Timeline();
  readonly #markWeight = this.#timeline.mark("span");
  readonly #markSwap = this.#timeline.mark("truth");
  #fading: ReplicaPlayback | undefined;

  constructor(game: Game, visitor: string, figures: [Figure, Figure]) {
    super("Mesh swap", "Time and weights carry over");
    this.client = openClient(game, { as: "swap", name: "Mesh swap" });
    this.#host = this.client.replica.host(`${visitor}/swap`);
    this.#figures = figures;
    this.footer.append(this.#timeline.element, this.#caption);
    this.#markSwap();
    this.#wear();
  }

  start(): void {
    if (!this.#host.owned || this.#fading) return;
    const next = this.#host.track("base")?.clip.name === "run" ? "idle" : "run";
    this.#fading = this.#host.play(next, { fadeIn: SLOW_CROSSFADE });
    this.#markSwap();
    setText(this.#caption, `crossfading to ${next}`, "warn");
  }

  update(): void {
    const fading = this.#fading;
    if (fading?.state === "done") this.#fading = undefined;
    else if (fading && fading.weight >= 0.5) {
      this.#fading = undefined;
      this.#figures[0].root.removeFromParent();
      this.#figures.reverse();
      this.#wear();
      this.#markSwap(fading.weight);
      setText(this.#caption, `swapped at ${Math.round(100 * fading.weight)} % of the crossfade`, "good");
    }
    this.client.replica.update();
    this.#markWeight(0, this.#host.track("base")?.weight ?? 0);
  }

  #wear(): void {
    const [{ root, body, humanoid }] = this.#figures;
    this.view.scene.add(root);
    this.#host.attach(threeEvaluator(body, { humanoid }));
  }
}
