import type { MarkerEvent, Playback } from "../playback/types.ts";
import { explain } from "../replica/explain.ts";
import { NetworkedHost } from "../replica/hosts/networked-host.ts";
import { describeRefusal } from "../replica/prediction/reasons.ts";
import type { Replica } from "../replica/replica.ts";
import type { RefusedEvent, ReplicaHost, ReplicaPlayback } from "../replica/types.ts";
import { describeGraph } from "./describe-graph.ts";
import { HostHistory, type Motion, motionOf, type Sample } from "./history.ts";

/** How much of the past is kept, in seconds. */
export const KEPT_SECONDS = 8;

/** Keeps the recent past of a few of a replica's hosts. It only reads. */
export class Watcher<Content> {
  histories = new Map<string, HostHistory>();
  readonly #replica: Replica<Content>;
  /** Where each playback was when it was last sampled. */
  readonly #positions = new WeakMap<ReplicaPlayback, { at: number; cycle: number; time: number; motion: Motion }>();

  constructor(replica: Replica<Content>) {
    this.#replica = replica;
  }

  /** Adds the present to these hosts' histories, and forgets every other host. */
  sample(hosts: readonly ReplicaHost<Content>[]): void {
    const now = this.#replica.now();
    this.histories = new Map(hosts.map(({ id }) => [id, this.histories.get(id) ?? new HostHistory()]));
    for (const host of hosts) this.#sampleHost(host, this.histories.get(host.id) as HostHistory, now);
  }

  addMarker({ playback, name, kind, cycle, at }: MarkerEvent): void {
    const occurrence = kind === "claim" ? occurrenceOf(playback, { name, cycle }) : undefined;
    this.histories.get(playback.hostId)?.track(playback.track).addMark({ at, name, kind, occurrence });
  }

  /** A refused claim turns its marker's mark red. Any other refusal gets a mark of its own. */
  addRefusal(event: RefusedEvent): void {
    const { playback, marker, reason } = event;
    const track = this.histories.get(playback.hostId)?.track(playback.track);
    const claimed = marker && track?.marks.findLast(({ occurrence }) => occurrence === occurrenceOf(playback, marker));
    const refusal = { kind: "refusal", name: `${marker ? `${marker.name}: ` : ""}${describeRefusal(event)}` } as const;
    // Only a claim that counted can have a duplicate.
    const hasCounted = reason === "duplicate";
    if (claimed) Object.assign(claimed, hasCounted ? { kind: "claim", name: marker.name } : refusal);
    if (!claimed || hasCounted) track?.addMark({ at: this.#replica.now(), ...refusal });
  }

  /** A prediction can be answered between two samples, so it is noted when it is made. */
  addPlay(playback: ReplicaPlayback): void {
    const history = this.histories.get(playback.hostId);
    if (history && playback.predicted) this.#samplePlayback(playback, history, this.#replica.now(), false);
  }

  #sampleHost(host: ReplicaHost<Content>, history: HostHistory, now: number): void {
    for (const track of history.tracks.values()) track.explanation = undefined;
    for (const explanation of explain(host)) history.track(explanation.track).explanation = explanation;
    for (const playback of host.playbacks()) {
      const status = history.track(playback.track).explanation?.status;
      const isUnseen = (status === "waiting" || status === "hidden") && host.track(playback.track) === playback;
      this.#samplePlayback(playback, history, now, isUnseen);
    }
    history.note = noteOn(host, now);
    history.graphLines = describeGraph(host);
    history.forgetBefore(now - KEPT_SECONDS - 1);
  }

  #samplePlayback(playback: ReplicaPlayback, history: HostHistory, at: number, isUnseen: boolean): void {
    const track = history.track(playback.track);
    track.addSample(playback.key, playback.clip.name, {
      at,
      weight: playback.weight,
      look: lookOf(playback, isUnseen),
      motion: this.#motionOf(playback, at),
    });
  }

  /** Its speed does not tell: its host may be what is paused, and a ping-pong runs both ways. */
  #motionOf(playback: ReplicaPlayback, at: number): Motion {
    const { cycle, time, speed } = playback;
    const before = this.#positions.get(playback);
    if (before?.at === at) return before.motion;
    const motion = motionOf(before?.cycle === cycle ? time - before.time : speed);
    this.#positions.set(playback, { at, cycle, time, motion });
    return motion;
  }
}

function noteOn<Content>(host: ReplicaHost<Content>, now: number): string {
  if (!host.inView) return "not in view";
  const lag = host instanceof NetworkedHost ? Math.round(host.viewLag(now) * 1000) : 0;
  return [host.owned && "yours", lag > 0 && `${lag} ms in the past`].filter(Boolean).join(", ");
}

function occurrenceOf({ key }: Playback, { name, cycle }: { name: string; cycle: number }): string {
  return `${key} ${cycle} ${name}`;
}

function lookOf(playback: ReplicaPlayback, isUnseen: boolean): Sample["look"] {
  if (playback.state === "scheduled") return "scheduled";
  if (isUnseen) return "waiting";
  return playback.predicted ? "predicted" : "showing";
}
