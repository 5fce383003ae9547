import { advance } from "../../playback/advance.ts";
import type { Adjustment } from "../../playback/commands.ts";
import { freshRecord, hasFadedOut, isLive, type PlaybackRecord, revised, wasCutShort } from "../../playback/record.ts";
import { reduce } from "../../playback/reduce.ts";
import { shifted } from "../../playback/revisions.ts";
import { placeAt } from "../../playback/timeline.ts";

/** A missed playback shown once from its start: a record of its own, which nothing but the picture reads. */
export class LateReplay {
  record: PlaybackRecord;
  readonly #leg: number;

  /** `weight` is the last that the playback aimed at, before its end faded it. */
  constructor(logical: PlaybackRecord, weight: number, at: number) {
    this.record = revised(freshRecord(logical.epoch, logical.intent, at), { blend: logical.blend });
    this.#leg = logical.leg.index;
    this.#apply({ type: "setWeight", weight, fade: logical.intent.fadeIn }, at);
  }

  /** Moves on, under the commands that the logical playback gets. False when that is to be shown again in its place. */
  follow(logical: PlaybackRecord, at: number): boolean {
    if (logical.leg.index !== this.#leg) return false;
    [this.record] = advance([this.record], at);
    const fades = logical.phase === "stopping" || hasFadedOut(logical);
    // One that was cancelled before its start has no fade to tell of, so the replay takes its `fadeOut`.
    const wasCancelled = logical.replaced && !logical.tied;
    if (wasCutShort(logical)) this.withdraw(fades ? logical.weight.over : wasCancelled ? undefined : 0, at);
    this.#apply({ type: "setSpeed", speed: logical.speed }, at);
    this.#apply({ type: logical.pauses.length > 0 ? "pause" : "resume", reason: "logical", byClient: false }, at);
    if (logical.isLastCycle && Math.abs(placeAt(this.record, at).cycle) >= Math.abs(logical.cycle)) {
      this.#apply({ type: "finishLoop" }, at);
    }
    if (isLive(logical) && logical.weight.to !== this.record.weight.to) {
      this.#apply({ type: "setWeight", weight: logical.weight.to, fade: logical.weight.over }, at);
    }
    const { blend } = logical;
    if (blend && blend.to.join() !== this.record.blend?.to.join()) {
      this.#apply({ type: "setBlend", at: blend.to, fade: blend.over }, at);
    }
    return this.record.phase !== "holding" || logical.phase !== "holding";
  }

  /** Its host's clock has jumped by `seconds`. It goes on from where it is. */
  shift(seconds: number): void {
    this.record = shifted(this.record, seconds);
  }

  withdraw(fade: number | undefined, at: number): void {
    const { record } = this;
    const outlasts = record.weight.at + record.weight.over > at + (fade ?? Infinity);
    if (!wasCutShort(record) && (isLive(record) || outlasts)) this.#apply({ type: "stop", fade }, at);
  }

  #apply(adjustment: Adjustment, at: number): void {
    [this.record] = reduce([this.record], { ...adjustment, epoch: this.record.epoch }, at);
  }
}
