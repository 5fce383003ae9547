import { assert } from "../base/assert.ts";
import type { Point } from "../catalog/types.ts";
import type { Draft } from "./draft.ts";
import { intoClip } from "./intent.ts";
import type { Intent, Pause, PlaybackRecord, PointRamp } from "./record.ts";
import { asOnWire, freshRecord, isEndless, isLive, NONE, steadyPoint, steadyRamp } from "./record.ts";
import { isMirrored, lastPlace, makeBlend, mirrorIf, placeAt, pointAt, rateOf, weightAt } from "./timeline.ts";
import { followerOf, recordOf } from "./track.ts";

// What each command does to a draft. The table in commands.ts says which does which.

/** A ramp that is restarted on every frame only nears its target. From this close it is left to get there. */
const NEAR_ENOUGH = 1e-6;

interface NewPlayback {
  readonly epoch: number;
  readonly intent: Intent;
  readonly delay: number;
  readonly point: readonly number[] | undefined;
  readonly target: Point | undefined;
}

/** Adds a playback that starts when `before` ends, or else after its delay, which may be 0. */
export function schedule(
  draft: Draft,
  { epoch, intent, delay, point, target }: NewPlayback,
  before: PlaybackRecord | undefined,
): void {
  const { at } = draft;
  assert(epoch > (draft.records.at(-1)?.epoch ?? 0), "a new playback has the highest epoch of its host");
  // An endless loop hands over at the end of the cycle that its anchor is in.
  if (before && isEndless(before) && before.phase !== "scheduled") draft.reanchor(before);
  const startsNow = !before && delay === 0;
  for (let i = 0; startsNow && i < draft.records.length; i++) {
    const record = draft.records[i];
    if (record.phase === "scheduled" && record.intent.track === intent.track) draft.cancel(record, "superseded");
  }
  const scheduled = freshRecord(epoch, intent, at);
  scheduled.phase = "scheduled";
  scheduled.after = before?.epoch ?? 0;
  scheduled.anchor = at + delay;
  scheduled.weight = intent.weight;
  scheduled.blend = point && makeBlend(intent.pin, steadyPoint(point));
  scheduled.target = target && steadyPoint(target);
  draft.add(scheduled);
  if (startsNow) draft.start(scheduled);
}

export function stopPlayback(draft: Draft, epoch: number, given: number | undefined): void {
  const record = recordOf(draft.records, epoch);
  if (!record) return;
  const fade = given ?? record.intent.fadeOut;
  if (record.phase === "scheduled") {
    draft.cancel(record, "stopped");
  } else if (isLive(record)) {
    draft.cancel(followerOf(draft.records, record), "stopped");
    draft.fadeOut(record, fade).cause = "stopped";
    draft.cutFaintest(record.intent.track);
  } else {
    const withdrawn = draft.withdrawReplay(record);
    if (record.phase === "stopping") draft.fadeOut(withdrawn, fade).tied = false;
  }
}

export function seek(draft: Draft, record: PlaybackRecord, shown: number): void {
  const {
    leg,
    intent: { pin, cycles, pingPong },
  } = record;
  const place = placeAt(record, draft.at);
  const wanted = mirrorIf(isMirrored(record, place.cycle), shown, pin.duration);
  const time = intoClip(wanted, pin.duration, cycles === Infinity && !pingPong, record.backwards);
  const standsThere = rateOf(record) === 0 && time === place.time && time === leg.time && !leg.turned;
  if (standsThere) return;
  const next = { index: leg.index + 1, seeks: leg.seeks + 1, turned: false, cycle: place.cycle, time };
  moveOnFromHold(draft, draft.change(draft.reanchor(record), { time, leg: next }));
}

export function changeSpeed(draft: Draft, record: PlaybackRecord, speed: number): void {
  if (speed === record.speed) return;
  const anchored = draft.reanchor(record);
  const { cycle, time, leg } = anchored;
  const backwards = speed === 0 ? record.backwards : speed < 0;
  const turns = backwards !== record.backwards && record.phase !== "scheduled";
  if (turns) anchored.leg = { index: leg.index + 1, seeks: leg.seeks, turned: true, cycle, time };
  anchored.speed = speed;
  anchored.backwards = backwards;
  moveOnFromHold(draft, anchored);
}

export function rampWeight(draft: Draft, record: PlaybackRecord, to: number, over: number): void {
  const { at } = draft;
  const from = weightAt(record, at);
  const hasStarted = record.phase !== "scheduled";
  if (to === record.weight.to && (Math.abs(from - to) < NEAR_ENOUGH || !hasStarted)) return;
  draft.edit(record).weight = over > 0 && hasStarted ? { from, to, at, over } : steadyRamp(to);
}

export function rampBlend(draft: Draft, record: PlaybackRecord, point: readonly number[], over: number): void {
  // A play that waited for the catalog may have turned out to be no blend space of this kind.
  if (record.blend?.to.length !== point.length) return;
  const ramp = rampTo(record.blend, point, draft.at, over);
  if (ramp) draft.reanchor(record).blend = makeBlend(record.intent.pin, ramp);
}

export function rampTarget(draft: Draft, record: PlaybackRecord, point: Point, over: number): void {
  // A play that waited for the catalog may have turned out to be no control.
  if (!record.intent.pin.info.control) return;
  const target = record.target ? rampTo(record.target, point, draft.at, over) : steadyPoint(point);
  if (target) draft.edit(record).target = target;
}

export function finishLoop(draft: Draft, record: PlaybackRecord): void {
  const isInLast = !isEndless(record) && placeAt(record, draft.at).cycle === lastPlace(record).cycle;
  if (!isInLast) draft.reanchor(record).isLastCycle = true;
}

export function addPause(draft: Draft, record: PlaybackRecord, { reason, byClient }: Pause): void {
  if (record.pauses.some((pause) => pause.reason === reason && pause.byClient === byClient)) return;
  draft.reanchor(record).pauses = [...record.pauses, { reason, byClient }];
}

/** The authority lifts anyone's pause of that reason, and a client only a client's. */
export function liftPause(draft: Draft, record: PlaybackRecord, { reason, byClient }: Pause): void {
  const pauses = record.pauses.filter((pause) => pause.reason !== reason || (byClient && !pause.byClient));
  if (pauses.length === record.pauses.length) return;
  draft.reanchor(record).pauses = pauses.length > 0 ? pauses : NONE;
}

/** The ramp from where `ramp` is at `at` to `point`. Undefined when it is there already. */
function rampTo(ramp: PointRamp, point: readonly number[], at: number, over: number): PointRamp | undefined {
  const from = pointAt(ramp, at);
  const to = asOnWire(point);
  for (let axis = 0; axis < to.length; axis++) {
    if (to[axis] !== ramp.to[axis] || Math.abs(to[axis] - from[axis]) >= NEAR_ENOUGH) return { from, to, at, over };
  }
  return undefined;
}

function moveOnFromHold(draft: Draft, record: PlaybackRecord): void {
  if (record.phase !== "holding" || record.intent.pin.isPose) return;
  const edge = lastPlace(record);
  if (record.cycle !== edge.cycle || record.time !== edge.time) draft.change(record, { phase: "playing" });
}
