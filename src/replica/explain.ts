import { badArgument } from "../base/checks.ts";
import { describeCause, printable } from "../base/errors.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import { DEFAULT_TRACK } from "../playback/intent.ts";
import { isActive, type PlaybackRecord } from "../playback/record.ts";
import { weightAt } from "../playback/timeline.ts";
import type { Showing } from "../presenter/showing.ts";
import type { Stage } from "../presenter/stage.ts";
import { OwnHost } from "./local-host.ts";
import { NetworkedHost } from "./networked-host.ts";
import type { ReplicaHost, TrackExplanation } from "./types.ts";

type AnyHost = NetworkedHost<unknown> | OwnHost<unknown>;
type Verdict = readonly [TrackExplanation["status"], string];

/** Without a frame for this long, nothing moves. */
const FRAMES_MISSING = 1;

const named = (name: string) => `\`${printable(name)}\``;
const seconds = (value: number) => `${value.toFixed(1)} s`;

/**
 * One plain sentence for each of the host's tracks: what it shows, or why it shows nothing.
 *
 * @example
 * for (const { sentence } of explain(replica.host("knight"))) console.log(sentence);
 * // `wave` has waited 2.3 s for its download, which failed twice: 404
 */
export function explain<Content>(given: ReplicaHost<Content>): TrackExplanation[] {
  if (!(given instanceof NetworkedHost || given instanceof OwnHost))
    throw badArgument("explain: host", "a host of a Replica", given);
  const host = given as AnyHost;
  host.playbacks();
  const { showings } = host.stage;
  const tracks = new Set(showings.map(({ handle }) => handle.track));
  if (tracks.size === 0) return [{ track: DEFAULT_TRACK, ...worded(whyEmpty(host)) }];
  return Array.from(tracks, (track) => {
    const onTrack = showings.filter(({ handle }) => handle.track === track);
    const started = onTrack.filter(({ handle }) => handle.record.phase !== "scheduled");
    const showing = started.findLast(({ handle }) => isActive(handle.record)) ?? started.at(-1) ?? onTrack[0];
    const [status, predicate] = whyNotShown(host, showing) ?? howShown(host, showing);
    return { track, status, sentence: `${named(showing.handle.clip.name)} ${predicate}` };
  });
}

function worded([status, sentence]: Verdict): Omit<TrackExplanation, "track"> {
  return { status, sentence };
}

function whyEmpty(host: AnyHost): Verdict {
  const name = named(host.id);
  if (host instanceof OwnHost)
    return ["idle", host.isDestroyed ? `${name} is destroyed` : `Nothing is playing on ${name}`];
  const { connectionsMade, run, updatedAt, disposal } = host.context;
  if (disposal) return ["idle", `${name} belongs to a replica that is disposed of`];
  if (host.inView) return ["idle", `Nothing is playing on ${name}${host.lastRefusal ? `: ${host.lastRefusal}` : ""}`];
  if (connectionsMade === 0)
    return ["waiting", `${name} is an authority's host, and the replica has never been connected`];
  if (updatedAt === -Infinity) return ["waiting", `${name} cannot be heard of before replica.update() is called`];
  if (!run) return ["waiting", `${name} waits for the authority, which has not answered yet`];
  return ["hidden", `${name} is not in view: it is not spawned, or it is in a group that this client does not watch`];
}

function whyNotShown(host: AnyHost, showing: Showing<unknown>): Verdict | undefined {
  const { stage } = host;
  const { handle, holding } = showing;
  const { record } = handle;
  const { clock } = stage.presenter.context;
  const waited = seconds(clock.now() - showing.learnedAt);
  if (isPlaceholder(record.intent.pin)) return ["waiting", `has waited ${waited} for the authority's catalog`];
  if (record.phase === "scheduled") return ["waiting", whyScheduled(host, showing)];
  if (showing.status === "expired" && !showing.wasShown)
    return ["hidden", "came too late to be shown, and its lateBind is expireIfMissed"];
  if (showing.status === "unseen") return ["hidden", "was stopped or superseded before it could be shown"];
  if (showing.status === "faded" || showing.status === "expired" || showing.status === "over") {
    return ["idle", handle.reason ? "is over" : "has run out here, and waits for the authority to say that it is over"];
  }
  const missing = holding?.missing[0];
  if (missing) {
    const { failures, lastFailure } = missing;
    const times = ["once", "twice"][failures - 1] ?? `${failures} times`;
    const download =
      missing.pin.info.name === handle.clip.name ? "its download" : `the download of ${named(missing.pin.info.name)}`;
    return [
      "waiting",
      `has waited ${waited} for ${download}${failures > 0 ? `, which failed ${times}: ${lastFailure}` : ""}`,
    ];
  }
  return whyNotPosed(stage, showing, waited);
}

function whyScheduled(host: AnyHost, { handle }: Showing<unknown>): string {
  const { record } = handle;
  if (host instanceof NetworkedHost && handle.owner === host && !host.view.records.includes(record)) {
    return "is not predicted, because a locked playback has its track";
  }
  if (record.after !== 0) return "is queued behind a playback that has not ended";
  return `starts in ${seconds(record.anchor - handle.owner.catchUp())}${handle.owner.clock.frozenAt === undefined ? "" : ", once its host is resumed"}`;
}

function whyNotPosed(stage: Stage<unknown>, showing: Showing<unknown>, waited: string): Verdict | undefined {
  const { context, framedAt } = stage.presenter;
  if (!stage.evaluator)
    return ["waiting", `has waited ${waited} for a mesh: no evaluator is attached to ${named(stage.hostId)}`];
  const misfit = stage.misfitOf(showing);
  if (misfit) return ["hidden", `does not fit the skeleton: ${misfit}`];
  if (stage.failure)
    return ["hidden", `is not posed, because the evaluator throws: ${describeCause(stage.failure.cause)}`];
  if (context.clock.now() - framedAt > FRAMES_MISSING)
    return ["hidden", "does not move, because replica.update() is not being called"];
  if (stage.poseInterval === Infinity) return ["hidden", "is not posed, because its host's pose interval is Infinity"];
  if (stage.isHeld) return ["hidden", "does not move, because its host's picture is paused on this machine"];
  return undefined;
}

function howShown(host: AnyHost, showing: Showing<unknown>): Verdict {
  const { record, handle } = showing;
  const at = handle.owner.catchUp();
  if (record.weight.to === 0 && weightAt(record, at) === 0) return ["hidden", "has weight 0"];
  const { mask, priority, additive } = record.intent;
  const badMask = mask && host.stage.maskProblem(mask);
  if (badMask) return ["hidden", `has a mask that does not fit: ${badMask}`];
  const cover = host.stage.layers.find(
    (layer) => layer.priority > priority && layer.weight >= 1 && !layer.mask && !layer.additive,
  );
  if (cover && !additive)
    return [
      "hidden",
      `is covered by ${named(cover.playback?.clip.name ?? "")}, which has a higher priority, wherever that moves a joint`,
    ];
  const note = "predicted" in handle && handle.predicted ? ", as a prediction" : "";
  return ["showing", `${motionOf(record, showing)}${note}`];
}

function motionOf(record: PlaybackRecord, { handle, replay }: Showing<unknown>): string {
  if (handle.owner.clock.frozenAt !== undefined) return "stands still, because its host or the whole world is paused";
  if (record.phase === "stopping")
    return `is fading out, having ${record.cause === "ended" ? "ended" : `been ${record.cause}`}`;
  if (record.pauses.length > 0)
    return `is paused for ${handle.record.pauses.map(({ reason }) => named(reason)).join(" and ")}`;
  if (record.phase === "holding") return "holds its last frame";
  if (record.intent.pin.isPose) return "is a pose: the clip has no length";
  if (record.speed === 0) return "stands still, because its speed is 0";
  return replay ? "is replayed from its start, having come too late" : "is playing";
}
