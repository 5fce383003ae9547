import { assert } from "../base/assert.ts";
import { INSTANT } from "../base/clock.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import { Draft } from "./draft.ts";
import type { PlaybackRecord, Records } from "./record.ts";
import { isEndless } from "./record.ts";
import { instantOf, lastPlace, rateOf } from "./timeline.ts";
import { activeOn, chainFrom, followerOf, guardedBeside } from "./track.ts";

// What time alone does to playbacks: starts, natural ends and the ends of fades. Every machine derives it alike.

/** Everything that happens up to `until`. */
export function advance(records: Records, until: number): Records {
  let advanced = records;
  while (nextChangeAt(advanced) <= until + INSTANT) advanced = applyNextChange(advanced);
  return advanced;
}

export function nextChangeAt(records: Records): number {
  let next = Infinity;
  for (const record of records) next = Math.min(next, changeAt(records, record));
  return next;
}

/** The one next thing that time brings. */
export function applyNextChange(records: Records): Records {
  const at = nextChangeAt(records);
  assert(at < Infinity, "something is due");
  const due = records.filter((record) => changeAt(records, record) <= at + INSTANT);
  // What ends at the instant of a start has ended, and is not superseded.
  const record = due.find(({ phase }) => phase !== "scheduled") ?? due[0];
  const draft = new Draft(records, at);
  if (record.phase === "stopping") draft.change(record, { phase: "done", doneAt: at, changedAt: record.changedAt });
  else if (record.phase === "playing") end(draft, record);
  else if (mayStart(records, record)) draft.start(record);
  else draft.cancel(record, "superseded");
  return draft.records;
}

/** When time next changes that one of the records. */
export function changeAt(records: Records, record: PlaybackRecord): number {
  const { phase, intent } = record;
  if (phase === "scheduled") return record.after === 0 ? record.anchor : Infinity;
  if (phase === "stopping") return record.weight.at + record.weight.over;
  if (phase !== "playing" || isPlaceholder(intent.pin)) return Infinity;
  if (isEndless(record) && !followerOf(records, record)) return Infinity;
  if (intent.pin.isPose) return record.anchor;
  if (rateOf(record) === 0) return endsOnPose(record) ? record.anchor : Infinity;
  const { cycle, time } = lastPlace(record);
  return Math.max(record.anchor, instantOf(record, cycle, time));
}

/** A blend space that rests on a pose stands, but the rest of its last cycle takes no time. */
function endsOnPose(record: PlaybackRecord): boolean {
  const { blend, speed, pauses, cycle } = record;
  return blend?.pace === 0 && speed !== 0 && pauses.length === 0 && cycle === lastPlace(record).cycle;
}

function end(draft: Draft, record: PlaybackRecord): void {
  const follower = followerOf(draft.records, record);
  if (follower && !mayStart(draft.records, follower)) {
    draft.cancel(follower, "superseded");
    return;
  }
  const ended = draft.change(draft.reanchor(record), { ...lastPlace(record), ends: record.ends + 1 });
  if (follower) {
    draft.handOver(ended, follower.intent.fadeIn, "ended");
    draft.start(follower);
  } else if (record.intent.hold) {
    draft.change(ended, { phase: "holding" });
  } else {
    draft.fadeOut(ended, record.intent.fadeOut).cause = "ended";
    draft.cutFaintest(record.intent.track);
  }
}

/** What a client could not play at this instant, it cannot have scheduled for it either. */
function mayStart(records: Records, { intent, after }: PlaybackRecord): boolean {
  if (!intent.byClient) return true;
  if (guardedBeside(records, intent)) return false;
  return after !== 0 || !chainFrom(records, activeOn(records, intent.track)).some((other) => other.intent.locked);
}
