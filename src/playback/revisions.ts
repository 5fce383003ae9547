import type { PlaybackRecord, Ramp } from "./record.ts";
import { hasFadedOut, isActive, isLive, revised, wasCutShort } from "./record.ts";

// What happens to one record from outside its track. Commands and time go through the reducer instead.

/** Done at `at`, wherever it was: its host is gone, it was refused, or its tombstone was never heard of. */
export function cutOff(record: PlaybackRecord, at: number, cause = record.cause): PlaybackRecord {
  if (record.phase === "done") return record;
  const anchor = isLive(record) && record.phase !== "playing" ? at : record.anchor;
  const changedAt = record.phase === "scheduled" ? at : record.changedAt;
  return revised(record, { phase: "done", cause, anchor, changedAt, doneAt: at });
}

/** Stands for a play that was asked for, but is not predicted. It does not start unless the authority takes it. */
export function unstarted(record: PlaybackRecord): PlaybackRecord {
  return wasCutShort(record) ? record : revised(record, { phase: "scheduled", cause: undefined, doneAt: undefined });
}

/** The same playback under the id of another run, for a clone. */
export function copiedTo(record: PlaybackRecord, run: number): PlaybackRecord {
  return revised(record, { intent: { ...record.intent, run } });
}

/** The same playback on a clock that reads `seconds` more. */
export function shifted(record: PlaybackRecord, seconds: number): PlaybackRecord {
  const { anchor, changedAt, doneAt, weight, blend, target } = record;
  return revised(record, {
    anchor: anchor + seconds,
    changedAt: changedAt + seconds,
    doneAt: doneAt === undefined ? undefined : doneAt + seconds,
    weight: { ...weight, at: weight.at + seconds },
    blend: blend && { ...blend, at: blend.at + seconds },
    target: target && { ...target, at: target.at + seconds },
  });
}

/**
 * The authority hears only some of an owner's calls to a setter, so its ramps start from elsewhere. Where one leads to
 * the same value in the same time as the owner's `own`, it is an echo, and the owner's stands.
 */
export function withOwnRamps(record: PlaybackRecord, own: PlaybackRecord): PlaybackRecord {
  if (!isActive(record) || !isActive(own)) return record;
  const pick = <R extends Ramp<unknown> | undefined>(told: R, mine: R) =>
    told && mine && told.over === mine.over && String(told.to) === String(mine.to) ? mine : told;
  const { weight, blend, target } = record;
  return revised(record, {
    weight: pick(weight, own.weight),
    blend: pick(blend, own.blend),
    target: pick(target, own.target),
  });
}

/** A seek that was merged into the one before begins no further leg, since the authority will hear of only one. */
export function withLegCountOf(record: PlaybackRecord, before: PlaybackRecord): PlaybackRecord {
  const { index, seeks } = before.leg;
  return record.leg.seeks === seeks ? record : revised(record, { leg: { ...record.leg, index, seeks } });
}

/** A tombstone as it was during its last fade. Undefined if it had none. */
export function stillFading(record: PlaybackRecord): PlaybackRecord | undefined {
  return hasFadedOut(record) ? revised(record, { phase: "stopping", doneAt: undefined }) : undefined;
}
