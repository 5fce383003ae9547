import type { MarkerEvent } from "../playback/types.ts";
import { explain } from "../replica/explain.ts";
import type { Replica } from "../replica/replica.ts";
import type { ReplicaHost, ReplicaPlayback } from "../replica/types.ts";
import { HostHistory, type Motion, motionOf, type Sample } from "./history.ts";

/** How much of the past is kept, in seconds. */
export const KEPT_SECONDS = 8;

/** Keeps the recent past of a few of a replica's hosts. It only reads. */
export class Watcher<Content> {
  histories = new Map<string, HostHistory>();
  readonly #replica: Replica<Content>;
  /** Where each playback was when it was last sampled. */
  readonly #positions = new WeakMap<ReplicaPlayback, { at: number; position: number; motion: Motion }>();
  readonly #awaited = new WeakSet<ReplicaPlayback>();

  constructor(replica: Replica<Content>) {
    this.#replica = replica;
  }

  /** Adds the present to these hosts' histories, and forgets every other host. */
  sample(hosts: readonly ReplicaHost<Content>[]): void {
    const now = this.#replica.now();
    this.histories = new Map(hosts.map(({ id }) => [id, this.histories.get(id) ?? new HostHistory()]));
    for (const host of hosts) this.#sampleHost(host, this.histories.get(host.id) as HostHistory, now);
  }

  addMarker({ playback, name, kind, at }: MarkerEvent): void {
    this.histories.get(playback.hostId)?.track(playback.track).addMark({ at, name, kind });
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
    history.note = !host.inView ? "not in view" : host.owned ? "yours" : "";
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
    if (this.#awaited.has(playback)) return;
    this.#awaited.add(playback);
    void playback.confirmed.then((outcome) => {
      if (!outcome.ok) track.addMark({ at: this.#replica.now(), name: outcome.reason, kind: "refusal" });
    });
  }

  /** Only its position tells that it stands still, since its host or the whole world may be what is paused. */
  #motionOf(playback: ReplicaPlayback, at: number): Motion {
    const before = this.#positions.get(playback);
    if (before?.at === at) return before.motion;
    const position = playback.cycle * playback.clip.duration + playback.time;
    const motion = motionOf(position === before?.position ? 0 : playback.speed);
    this.#positions.set(playback, { at, position, motion });
    return motion;
  }
}

function lookOf(playback: ReplicaPlayback, isUnseen: boolean): Sample["look"] {
  if (playback.state === "scheduled") return "scheduled";
  if (isUnseen) return "waiting";
  return playback.predicted ? "predicted" : "showing";
}
