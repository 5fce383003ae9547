import { badArgument } from "../base/checks.ts";
import { describeCause, printable } from "../base/errors.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import { DEFAULT_TRACK } from "../playback/intent.ts";
import { isActive, type PlaybackRecord } from "../playback/record.ts";
import { weightAt } from "../playback/timeline.ts";
import type { HostPresenter } from "../presenter/host-presenter.ts";
import type { PlaybackPresenter } from "../presenter/playback-presenter.ts";
import { LocalLiveHost } from "./hosts/local-host.ts";
import { NetworkedHost } from "./hosts/networked-host.ts";
import type { ReplicaHost, TrackExplanation } from "./types.ts";

type AnyHost = NetworkedHost<unknown> | LocalLiveHost<unknown>;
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
  if (!(given instanceof NetworkedHost || given instanceof LocalLiveHost))
    throw badArgument("explain: host", "a host of a Replica", given);
  const host = given as AnyHost;
  host.playbacks();
  const { playbacks } = host.presenter;
  const refusals = host instanceof NetworkedHost ? host.predictor?.refusals.byTrack : undefined;
  const tracks = new Set([...playbacks.map(({ handle }) => handle.track), ...(refusals?.keys() ?? [])]);
  if (tracks.size === 0) return [{ track: DEFAULT_TRACK, ...worded(whyEmpty(host)) }];
  return Array.from(tracks, (track) => {
    const onTrack = playbacks.filter(({ handle }) => handle.track === track);
    const refusal = refusals?.get(track);
    if (onTrack.length === 0)
      return { track, status: "idle", sentence: `Nothing is playing on ${named(track)}: ${refusal}` };
    const started = onTrack.filter(({ handle }) => handle.record.phase !== "scheduled");
    const playback = started.findLast(({ handle }) => isActive(handle.record)) ?? started.at(-1) ?? onTrack[0];
    const [status, predicate] = whyNotShown(host, playback) ?? howShown(host, playback);
    return {
      track,
      status,
      sentence: `${named(playback.handle.clip.name)} ${predicate}${refusal ? `; ${refusal}` : ""}`,
    };
  });
}

function worded([status, sentence]: Verdict): Omit<TrackExplanation, "track"> {
  return { status, sentence };
}

function whyEmpty(host: AnyHost): Verdict {
  const name = named(host.id);
  if (host instanceof LocalLiveHost)
    return ["idle", host.isDestroyed ? `${name} is destroyed` : `Nothing is playing on ${name}`];
  const { connectionsMade, run, updatedAt, disposal } = host.context;
  if (disposal) return ["idle", `${name} belongs to a replica that is disposed of`];
  if (host.inView) return ["idle", `Nothing is playing on ${name}`];
  if (connectionsMade === 0)
    return ["waiting", `${name} is an authority's host, and the replica has never been connected`];
  if (updatedAt === -Infinity) return ["waiting", `${name} cannot be heard of before replica.update() is called`];
  if (!run) return ["waiting", `${name} waits for the authority, which has not answered yet`];
  return ["hidden", `${name} is not in view: it is not spawned, or it is in a group that this client does not watch`];
}

function whyNotShown(host: AnyHost, playback: PlaybackPresenter<unknown>): Verdict | undefined {
  const { presenter } = host;
  const { handle, lease } = playback;
  const { record } = handle;
  const { clock } = presenter.context;
  const waited = seconds(clock.now() - playback.learnedAt);
  if (isPlaceholder(record.intent.pin)) return ["waiting", `has waited ${waited} for the authority's catalog`];
  if (record.phase === "scheduled") return ["waiting", whyScheduled(host, playback)];
  if (playback.status === "expired" && !playback.wasShown)
    return ["hidden", "came too late to be shown, and its lateBind is expireIfMissed"];
  if (playback.status === "unseen") return ["hidden", "was stopped or superseded before it could be shown"];
  if (playback.status === "faded" || playback.status === "expired" || playback.status === "over") {
    return ["idle", handle.reason ? "is over" : "has run out here, and waits for the authority to say that it is over"];
  }
  const missing = lease?.missing[0];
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
  return whyNotPosed(presenter, playback, waited);
}

function whyScheduled(host: AnyHost, { handle }: PlaybackPresenter<unknown>): string {
  const { record } = handle;
  if (host instanceof NetworkedHost && handle.owner === host && !host.predicted.records.includes(record)) {
    return "is not predicted, because the authority is sure to refuse it";
  }
  if (record.after !== 0) return "is queued behind a playback that has not ended";
  return `starts in ${seconds(record.anchor - handle.owner.catchUp())}${handle.owner.clock.frozenAt === undefined ? "" : ", once its host is resumed"}`;
}

function whyNotPosed(
  presenter: HostPresenter<unknown>,
  playback: PlaybackPresenter<unknown>,
  waited: string,
): Verdict | undefined {
  const { context, binding } = presenter;
  const { framedAt } = context;
  if (!binding.evaluator)
    return ["waiting", `has waited ${waited} for a mesh: no evaluator is attached to ${named(binding.hostId)}`];
  const misfit = binding.misfitOf(playback.lease);
  if (misfit) return ["hidden", `does not fit the skeleton: ${misfit}`];
  if (binding.failure)
    return ["hidden", `is not posed, because the evaluator throws: ${describeCause(binding.failure.cause)}`];
  if (context.clock.now() - framedAt > FRAMES_MISSING)
    return ["hidden", "does not move, because replica.update() is not being called"];
  if (binding.poseInterval === Infinity)
    return ["hidden", "is not posed, because its host's pose interval is Infinity"];
  if (presenter.isPaused) return ["hidden", "does not move, because its host's picture is paused on this machine"];
  return undefined;
}

function howShown(host: AnyHost, playback: PlaybackPresenter<unknown>): Verdict {
  const { record, handle } = playback;
  const at = handle.owner.catchUp();
  if (record.weight.to === 0 && weightAt(record, at) === 0) return ["hidden", "has weight 0"];
  const { mask, priority, additive } = record.intent;
  const badMask = host.presenter.binding.checkMask(mask);
  if (badMask) return ["hidden", `has a mask that does not fit: ${badMask}`];
  const cover = host.presenter.layers.find(
    (layer) => layer.priority > priority && layer.weight >= 1 && !layer.mask && !layer.additive,
  );
  if (cover && !additive)
    return [
      "hidden",
      `is covered by ${named(cover.playback?.clip.name ?? "")}, which has a higher priority, wherever that moves a joint`,
    ];
  const lag = host instanceof NetworkedHost && handle.owner === host ? host.viewLag(host.context.clock.now()) : 0;
  const notes = [
    handle.predicted && "as a prediction",
    lag > 0 && `${Math.round(lag * 1000)} ms in the past`,
    host.presenter.binding.describe(playback.lease),
  ];
  return ["showing", [motionOf(record, playback), ...notes.filter(Boolean)].join(", ")];
}

function motionOf(record: PlaybackRecord, { handle, timeline }: PlaybackPresenter<unknown>): string {
  if (handle.owner.clock.frozenAt !== undefined) return "stands still, because its host or the whole world is paused";
  if (record.phase === "stopping")
    return `is fading out, having ${record.cause === "ended" ? "ended" : `been ${record.cause}`}`;
  if (record.pauses.length > 0)
    return `is paused for ${handle.record.pauses.map(({ reason }) => named(reason)).join(" and ")}`;
  if (record.phase === "holding") return "holds its last frame";
  const { control } = record.intent.pin.info;
  if (control) return record.target || "morph" in control ? "is applied" : "does nothing until it is given a target";
  if (record.intent.pin.isPose) return "is a pose: the clip has no length";
  if (record.speed === 0) return "stands still, because its speed is 0";
  return timeline.isReplay ? "is replayed from its start, having come too late" : "is playing";
}
