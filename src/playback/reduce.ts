import type { Command, PlayCommand } from "./commands.ts";
import { Draft } from "./draft.ts";
import { intoClip } from "./intent.ts";
import { freshRecord, isLive, NONE, type PlaybackRecord, type Records, steadyRamp } from "./record.ts";
import { lastPlace, makeBlend, pointAt, weightAt } from "./timeline.ts";
import { followerOf, lastOn, recordOf } from "./track.ts";

/** A ramp that is restarted on every frame only nears its target. From this close it is left to get there. */
const NEAR_ENOUGH = 1e-6;

/**
 * The one way in which a command changes playbacks: on the authority, on local hosts and in prediction.
 * `records` must have been advanced to `at`. A command that does nothing returns the same array.
 */
export function reduce(records: Records, command: Command, at: number): Records {
  const draft = new Draft(records, at);
  if ("intent" in command) {
    play(draft, command);
    return draft.records;
  }
  const record = recordOf(records, command.epoch);
  if (!record) return records;
  if (command.type === "stop") stop(draft, record, command.fade ?? record.intent.fadeOut);
  else if (isLive(record)) adjust(draft, record, command);
  return draft.isChanged ? draft.records : records;
}

function play(draft: Draft, { type, epoch, intent, delay, point }: PlayCommand): void {
  const { at } = draft;
  const before = type === "queue" ? lastOn(draft.records, intent.track) : undefined;
  // An endless loop hands over at the end of the cycle that its anchor is in.
  if (before?.intent.cycles === Infinity) draft.reanchor(before);
  const startsNow = !before && delay === 0;
  for (let i = 0; startsNow && i < draft.records.length; i++) {
    const record = draft.records[i];
    if (record.phase === "scheduled" && record.intent.track === intent.track) draft.cancel(record, "superseded");
  }
  const waiting: Partial<PlaybackRecord> = {
    phase: "scheduled",
    after: before?.epoch ?? 0,
    anchor: at + delay,
    weight: intent.weight,
    blend: point && makeBlend(intent.pin, { from: point, to: point, at: 0, over: 0 }),
  };
  const scheduled = draft.add(Object.assign(freshRecord(epoch, intent, at), waiting));
  if (startsNow) draft.start(scheduled);
}

function stop(draft: Draft, record: PlaybackRecord, fade: number): void {
  if (record.phase === "scheduled") {
    draft.cancel(record, "stopped");
  } else if (isLive(record)) {
    draft.cancel(followerOf(draft.records, record), "stopped");
    draft.fadeOut(record, fade, { cause: "stopped" });
    draft.cutFaintest(record.intent.track);
  } else {
    const withdrawn = draft.withdrawReplay(record);
    if (record.phase === "stopping") draft.fadeOut(withdrawn, fade, { tied: false });
  }
}

function adjust(draft: Draft, record: PlaybackRecord, command: Command): void {
  const { at } = draft;
  switch (command.type) {
    case "seek":
      seek(draft, draft.reanchor(record), command.time);
      break;
    case "setSpeed":
      if (command.speed !== record.speed) setSpeed(draft, draft.reanchor(record), command.speed);
      break;
    case "setWeight": {
      const { weight: to, fade: over } = command;
      const from = weightAt(record, at);
      if (to === record.weight.to && (Math.abs(from - to) < NEAR_ENOUGH || record.phase === "scheduled")) break;
      draft.change(record, {
        weight: over > 0 && record.phase !== "scheduled" ? { from, to, at, over } : steadyRamp(to),
      });
      break;
    }
    case "setBlend": {
      if (record.blend?.to.length !== command.at.length) break;
      const from = pointAt(record.blend, at);
      const blend = makeBlend(record.intent.pin, { from, to: command.at, at, over: command.fade });
      const isThere = blend.to.every(
        (to, axis) => to === record.blend?.to[axis] && Math.abs(to - from[axis]) < NEAR_ENOUGH,
      );
      if (!isThere) draft.change(draft.reanchor(record), { blend });
      break;
    }
    case "pause": {
      const { reason, byClient } = command;
      if (record.pauses.some((pause) => pause.reason === reason && pause.byClient === byClient)) break;
      draft.change(draft.reanchor(record), { pauses: [...record.pauses, { reason, byClient }] });
      break;
    }
    case "resume": {
      const { reason, byClient } = command;
      const pauses = record.pauses.filter((pause) => pause.reason !== reason || (byClient && !pause.byClient));
      if (pauses.length === record.pauses.length) break;
      draft.change(draft.reanchor(record), { pauses: pauses.length > 0 ? pauses : NONE });
      break;
    }
  }
}

function seek(draft: Draft, record: PlaybackRecord, target: number): void {
  const { intent, cycle, leg } = record;
  const time = intoClip(target, intent.pin.duration, intent.cycles, record.backwards);
  const next = { index: leg.index + 1, seeks: leg.seeks + 1, turned: false, cycle, time };
  moveOnFromHold(draft, draft.change(record, { time, leg: next }));
}

function setSpeed(draft: Draft, record: PlaybackRecord, speed: number): void {
  const backwards = speed === 0 ? record.backwards : speed < 0;
  const { cycle, time, leg } = record;
  const turns = backwards !== record.backwards && record.phase !== "scheduled";
  const next = turns ? { index: leg.index + 1, seeks: leg.seeks, turned: true, cycle, time } : leg;
  moveOnFromHold(draft, draft.change(record, { speed, backwards, leg: next }));
}

function moveOnFromHold(draft: Draft, record: PlaybackRecord): void {
  if (record.phase !== "holding" || record.intent.pin.isPose) return;
  const edge = lastPlace(record);
  if (record.cycle !== edge.cycle || record.time !== edge.time) draft.change(record, { phase: "playing" });
}
