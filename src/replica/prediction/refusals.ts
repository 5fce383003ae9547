import { PlayheadError, printable, quote } from "../../base/errors.ts";
import type { EventQueue } from "../../base/events.ts";
import type { Outcome } from "../../wire/types.ts";
import type { ReplicaHandle } from "../hosts/replica-handle.ts";
import type { PendingRequest } from "./pending-request.ts";
import { describeRefusal } from "./reasons.ts";

/** Tracks whose last refusal is kept. A client can name ever new ones. */
const REMEMBERED_TRACKS = 16;

type Refused = Outcome & { ok: false };

const why = (outcome: Refused) => `${outcome.reason}: ${printable(describeRefusal(outcome))}`;

/** Tells the game of one host's refused requests, and remembers each track's last for `explain`. */
export class Refusals {
  /** A clause for each track, oldest first, until a play on it is asked for again. */
  readonly byTrack = new Map<string, string>();
  readonly #events: EventQueue;

  constructor(events: EventQueue) {
    this.#events = events;
  }

  add({ action, handle, isVoid }: PendingRequest, outcome: Refused): void {
    // What follows a refused play, or a host that has left, fails with it and is no news.
    if (!("intent" in action) && (isVoid || handle.reason === "rejected")) return;
    if (action.type === "claim") {
      const { name } = handle.record.intent.pin.markers[action.ordinal].marker;
      this.addClaim(handle, { name, cycle: action.cycle }, outcome);
    } else if ("intent" in action) {
      this.#tell(handle, action.type, "the play of", outcome);
    } else {
      this.#tell(handle, action.type, `${action.type} on`, outcome);
      // Plays and claims have promises to say so. Other commands have only this.
      const what = `${action.type} on ${quote(handle.clip.name)} of host ${quote(handle.hostId)}`;
      this.#events.report(new PlayheadError(outcome.reason, `${what} was undone (${why(outcome)})`));
    }
  }

  addClaim(handle: ReplicaHandle, marker: { name: string; cycle: number }, outcome: Refused): void {
    this.#tell(handle, "claim", `the claim of ${quote(marker.name)} in`, outcome, marker);
  }

  #tell(playback: ReplicaHandle, command: string, what: string, outcome: Refused, marker?: object): void {
    const { reason, detail } = outcome;
    if (this.#events.wants("refused")) this.#events.push("refused", { playback, command, reason, detail, marker });
    this.#remember(playback.track, `${what} ${quote(playback.clip.name)} was refused (${why(outcome)})`);
  }

  #remember(track: string, clause: string): void {
    const { byTrack } = this;
    byTrack.delete(track);
    byTrack.set(track, clause);
    const [oldest] = byTrack.keys();
    if (byTrack.size > REMEMBERED_TRACKS) byTrack.delete(oldest);
  }
}
