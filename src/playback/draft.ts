import { assert } from "../base/assert.ts";
import type { NewRecord } from "./record.ts";
import {
  type Cause,
  copyAt,
  fadeInRamp,
  hasFadedOut,
  isActive,
  type PlaybackRecord,
  type Records,
  steadyRamp,
} from "./record.ts";
import { ageAt, placeAt, weightAt } from "./timeline.ts";
import { activeOn, chainFrom, followerOf } from "./track.ts";

const FADING_PER_TRACK = 4;

/** A host's records while the reducer changes them, all at one instant. The records that it came from stay as they are. */
export class Draft {
  records: PlaybackRecord[];
  readonly at: number;
  isChanged = false;

  constructor(records: Records, at: number) {
    this.records = records.slice();
    this.at = at;
  }

  add(record: PlaybackRecord): void {
    this.records = this.records.toSpliced(this.records.length, 0, record);
    this.isChanged = true;
  }

  /** Puts a copy in the record's place, for the caller to change. */
  edit(record: PlaybackRecord): NewRecord {
    const index = this.records.indexOf(record);
    assert(index >= 0, "a change starts from the draft's latest record");
    const copy = copyAt(record, this.at);
    this.records[index] = copy;
    this.isChanged = true;
    return copy;
  }

  change(record: PlaybackRecord, patch: Partial<PlaybackRecord>): PlaybackRecord {
    return Object.assign(this.edit(record), patch);
  }

  /** As `edit`, with its position restated at this instant, so that what moves it may change from here on. */
  reanchor(record: PlaybackRecord): NewRecord {
    const copy = this.edit(record);
    if (record.phase === "scheduled") return copy;
    placeAt(record, this.at, copy);
    copy.anchor = this.at;
    copy.age = record.intent.missedAfter < Infinity ? ageAt(record, this.at) : 0;
    return copy;
  }

  fadeOut(record: PlaybackRecord, over: number): NewRecord {
    const { at } = this;
    const fading = this.edit(record);
    fading.phase = over > 0 ? "stopping" : "done";
    if (over > 0) fading.weight = { from: weightAt(record, at), to: 0, at, over };
    else fading.doneAt = at;
    return fading;
  }

  /** Fades it out as the other half of a crossfade. */
  handOver(record: PlaybackRecord, over: number, cause: Cause): void {
    const fading = this.fadeOut(record, over);
    fading.cause = cause;
    fading.replaced = fading.tied = true;
  }

  /** Ends a scheduled playback and the queue behind it, none of which touches the track. */
  cancel(first: PlaybackRecord | undefined, cause: Cause): void {
    for (const record of chainFrom(this.records, first)) {
      this.change(record, { phase: "done", cause, replaced: true, after: 0, anchor: this.at, doneAt: this.at });
    }
  }

  /** A stop, or a newer play, after its natural end. */
  withdrawReplay(record: PlaybackRecord): PlaybackRecord {
    const mayReplay = record.cause === "ended" && record.intent.lateBind === "replayOnce" && !record.withdrawn;
    return mayReplay ? this.change(record, { withdrawn: true }) : record;
  }

  /** Starts a scheduled playback, and fades out whatever had its track. */
  start(scheduled: PlaybackRecord): void {
    assert(scheduled.phase === "scheduled", "a playback starts once");
    const { track, fadeIn } = scheduled.intent;
    this.#inheritFinishedFades(track);
    for (let i = 0; i < this.records.length; i++) {
      if (this.records[i].intent.track === track) this.#giveWay(this.withdrawReplay(this.records[i]), fadeIn);
    }
    assert(!activeOn(this.records, track), "one playback has a track at a time");
    const started = this.edit(scheduled);
    started.phase = "playing";
    started.after = 0;
    started.anchor = this.at;
    started.weight = fadeInRamp(scheduled.weight, fadeIn, this.at);
    this.cutFaintest(track);
  }

  /**
   * A play that is dated back finds a crossfade done which was still under way at its instant, and cannot restart that
   * fade. The playback that it supersedes takes the weight, so that the track's weights keep their sum.
   */
  #inheritFinishedFades(track: string): void {
    const { at } = this;
    let [orphaned, room] = [0, 1];
    for (const record of this.records) {
      if (record.intent.track !== track) continue;
      if (record.phase !== "done") room -= weightAt(record, at);
      else if (record.tied && hasFadedOut(record)) orphaned += weightAt(record, at);
    }
    // An earlier play may have inherited the same weight, which then leaves no room for it.
    const inherited = Math.min(orphaned, room);
    const heir = inherited > 1e-9 && activeOn(this.records, track);
    if (heir) this.change(heir, { weight: steadyRamp(weightAt(heir, at) + inherited) });
  }

  #giveWay(record: PlaybackRecord, fade: number): void {
    if (isActive(record)) {
      this.cancel(followerOf(this.records, record), "superseded");
      this.handOver(record, fade, "superseded");
    } else if (record.phase === "stopping") {
      const outlasts = record.weight.at + record.weight.over > this.at + fade;
      const replaced = record.tied || outlasts ? this.fadeOut(record, fade) : this.edit(record);
      replaced.replaced = true;
    }
  }

  /** Call after one more playback has begun to fade. */
  cutFaintest(track: string): void {
    const { at } = this;
    if (this.records.length <= FADING_PER_TRACK) return;
    const fading = this.records.filter((record) => record.phase === "stopping" && record.intent.track === track);
    if (fading.length <= FADING_PER_TRACK) return;
    const [faintest, heir] = fading.sort((a, b) => weightAt(a, at) - weightAt(b, at));
    const from = weightAt(heir, at) + weightAt(faintest, at);
    this.fadeOut(faintest, 0);
    this.change(heir, { weight: { from, to: 0, at, over: Math.max(0, heir.weight.at + heir.weight.over - at) } });
  }
}
