import type { LateBind, ReplicaHost, ReplicaPlayback } from "playhead";
import type { Clip } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import { POLICIES } from "../../rules.ts";
import type { Character } from "../common/character.ts";
import { type Client, loadClip, openClient, watched } from "../common/client.ts";
import { el, setText } from "../common/dom.ts";
import type { Game } from "../common/game.ts";
import { now } from "../common/loop.ts";
import { Pane, Timeline } from "../common/pane.ts";

const MISSED_AFTER = 0.3;
const SECONDS_BETWEEN_RUNS = 1.5;
const SUBTITLES: Record<LateBind, string> = {
  phaseAligned: "Joins where the clip is by now",
  replayOnce: "Shows it once from the start",
  expireIfMissed: "Too late is never",
};

class PolicyPane extends Pane {
  /** The part of the clip that reached the screen in this run, in seconds. */
  seen: { from: number; to: number } | undefined;
  isShowing = false;
  playback: ReplicaPlayback | undefined;
  readonly host: ReplicaHost<Clip>;
  readonly #policy: LateBind;
  readonly #timeline = new Timeline();
  readonly #markSeen = this.#timeline.mark("span");
  readonly #markClock = this.#timeline.mark("truth");
  readonly #caption = el("p");

  constructor(policy: LateBind, host: ReplicaHost<Clip>, character: Character) {
    super(policy, SUBTITLES[policy]);
    this.host = host;
    this.#policy = policy;
    const { root, body, humanoid } = character.make();
    this.view.scene.add(root);
    this.footer.append(this.#timeline.element, this.#caption);
    const evaluator = watched(threeEvaluator(body, { humanoid }), "action", (shown) => {
      this.isShowing = shown !== undefined;
      if (shown && shown.id === this.playback?.id) this.seen = { from: this.seen?.from ?? shown.time, to: shown.time };
    });
    host.attach(evaluator);
  }

  play(): void {
    this.seen = undefined;
    const late = { lateBind: this.#policy, missedAfter: MISSED_AFTER };
    this.playback = this.host.play("wave", { track: "action", priority: 1, fadeOut: 0.15, ...late });
  }

  update(isDownloading: boolean): void {
    if (!this.playback) return;
    const { seen, playback } = this;
    const { duration } = playback.clip;
    this.#markClock(playback.state === "playing" ? playback.time / duration : 1);
    this.#markSeen(seen && seen.from / duration, seen && seen.to / duration);
    if (seen) setText(this.#caption, `shown from ${seen.from.toFixed(2)}\u00a0s`, "good");
    else if (isDownloading) setText(this.#caption, "downloading, while the clock runs", "warn");
    else setText(this.#caption, "never shown", "quiet");
  }
}

/** Three hosts play one clip at one instant, and share its one slow download. */
export class Policies {
  /** In seconds. The server holds back its answer for this long. */
  downloadDelay = 1.2;
  readonly client: Client;
  readonly panes: PolicyPane[];
  #downloads = 0;
  #busyAt = now() - SECONDS_BETWEEN_RUNS + 0.5;

  constructor(game: Game, visitor: string, character: Character) {
    this.client = openClient(game, {
      as: "policies",
      name: "Late-bind policies",
      // Nothing unused is kept, so each run downloads the clip again.
      contentBudget: 1,
      load: async (clip, signal) => {
        if (clip.name !== "wave") return loadClip(clip, signal);
        this.#downloads++;
        return loadClip({ ...clip, uri: `${clip.uri}?delay=${this.downloadDelay}` }, signal).finally(
          () => this.#downloads--,
        );
      },
    });
    const { replica } = this.client;
    this.panes = POLICIES.map((policy) => new PolicyPane(policy, replica.host(`${visitor}/${policy}`), character));
  }

  update(): void {
    this.client.replica.update();
    for (const pane of this.panes) pane.update(this.#downloads > 0);
    const isBusy = this.panes.some(({ host, isShowing }) => !host.owned || isShowing || host.track("action"));
    if (isBusy || this.#downloads > 0) this.#busyAt = now();
    else if (now() - this.#busyAt > SECONDS_BETWEEN_RUNS) for (const pane of this.panes) pane.play();
  }
}
