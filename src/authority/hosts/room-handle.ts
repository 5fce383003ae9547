import { Handle } from "../../playback/handle.ts";
import { forgetPast } from "../../playback/past.ts";
import { isActive, type PlaybackRecord, wasCutShort } from "../../playback/record.ts";
import type { RoomHost } from "./room-host.ts";

const SHORT_PAST = 4;

/** A playback on the authority. It keeps the records that it had a moment ago, for `layersAt` and to judge claims. */
export class RoomHandle extends Handle {
  declare readonly owner: RoomHost;
  /** When it was stopped or superseded, on its host's clock. */
  cutAt: number | undefined;
  /** The records before the present one, oldest first. */
  past: PlaybackRecord[] | undefined;
  /** How much later it started here than on its owner's screen, in seconds. */
  lateBy = 0;
  /** When it took its track, on its host's clock. One from a save or a clone has only its last change to go by. */
  startedAt = this.record.phase === "scheduled" ? undefined : this.record.changedAt;
  /** It has been given a stop, if only after its end. */
  wasStopped = false;
  /** It was made by `queue`. */
  isQueued = this.record.after !== 0;
  /** Whether its owner, and not the game, last set its pace. */
  isPacedByClient = this.record.intent.byClient;

  /** Oldest first. Each holds from its `changedAt` until the next one's. */
  history(): readonly PlaybackRecord[] {
    return [...(this.past ?? []), this.record];
  }

  override move(record: PlaybackRecord, at: number): void {
    if (record.changedAt > this.record.changedAt) {
      // A short list grows by copying, since `push` would leave room for 17.
      if (this.past && this.past.length >= SHORT_PAST) this.past.push(this.record);
      else this.past = this.past?.toSpliced(SHORT_PAST, 0, this.record) ?? [this.record];
      this.owner.sweepAfter(at);
    }
    if (isActive(record)) this.startedAt ??= at;
    if (wasCutShort(record)) this.cutAt ??= at;
    super.move(record, at);
    this.forget(at - this.owner.context.history.keptFor);
  }

  /** Drops the records that no longer held at `before`. True while some remain. */
  forget(before: number): boolean {
    const { past } = this;
    if (!past) return false;
    forgetPast(past, this.record, before);
    if (past.length === 0) this.past = undefined;
    return past.length > 0;
  }
}
