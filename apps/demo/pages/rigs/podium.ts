import type { LocalHost, Replica } from "playhead";
import type { Clip } from "playhead/pose";
import { el, setText } from "../common/dom.ts";
import { Pane } from "../common/pane.ts";
import type { Body } from "./own-file.ts";

/** A pane with one body on one host, which says how the clip was made to fit. */
export class Podium extends Pane {
  readonly host: LocalHost<Clip>;
  body: Body | undefined;
  readonly #verdict = this.footer.appendChild(el("p"));
  #clip: Clip | undefined;

  constructor(replica: Replica<Clip>, title: string, subtitle: string, body?: Body) {
    super(title, subtitle);
    this.host = replica.spawn(title);
    if (body) this.stand(body);
  }

  /** Takes the place of the body that stood here, in mid-clip. */
  stand(body: Body): void {
    const old = this.body;
    this.body = body;
    this.view.scene.add(body.root);
    this.host.attach(body.evaluator);
    old?.root.removeFromParent();
    old?.evaluator.dispose();
    old?.dispose?.();
    this.#judge();
  }

  /** With no clip, the body goes to its rest pose. */
  play(clip: Clip | undefined): void {
    this.#clip = clip;
    if (clip) this.host.play(clip.name, { loop: clip.duration > 0, hold: true, fadeIn: 0.25 });
    else this.host.track("base")?.stop(0.4);
    this.#judge();
  }

  #judge(): void {
    const [clip, evaluator] = [this.#clip, this.body?.evaluator];
    if (!evaluator) return;
    const fits = clip && evaluator.check(clip) === undefined;
    const verdict = !clip ? "at rest" : fits ? (evaluator.describe(clip) ?? "as keyed") : "does not fit";
    setText(this.#verdict, verdict, clip && !fits ? "bad" : "quiet");
  }
}
