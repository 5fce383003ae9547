import { PlayheadError, printable, quote } from "../../base/errors.ts";
import type { EventQueue } from "../../base/events.ts";
import type { Outcome } from "../../wire/types.ts";
import type { PendingRequest } from "./pending-request.ts";
import { describeRefusal } from "./reasons.ts";

/** Tracks whose last refusal is kept. A client can name ever new ones. */
const REMEMBERED_TRACKS = 16;

/** Tells the game of one host's refused requests, and remembers each track's last for `explain`. */
export class Refusals {
  /** A clause for each track, oldest first, until a play on it is asked for again. */
  readonly byTrack = new Map<string, string>();
  readonly #events: EventQueue;

  constructor(events: EventQueue) {
    this.#events = events;
  }

  add({ action, handle, isVoid }: PendingRequest, { reason, detail }: Outcome & { ok: false }): void {
    const why = `${reason}: ${printable(describeRefusal({ reason, detail }))}`;
    const clip = quote(handle.clip.name);
    const placed = action.type === "claim" ? handle.record.intent.pin.markers[action.ordinal] : undefined;
    const marker = action.type === "claim" && placed ? { name: placed.marker.name, cycle: action.cycle } : undefined;
    const isPlay = "intent" in action;
    // What follows a refused play, or a host that has left, fails with it and is no news.
    if (!isPlay && (isVoid || handle.reason === "rejected")) return;
    if (this.#events.wants("refused"))
      this.#events.push("refused", { playback: handle, command: action.type, reason, detail, marker });
    const what = marker ? `the claim of ${quote(marker.name)} in` : isPlay ? "the play of" : `${action.type} on`;
    this.#remember(handle.track, `${what} ${clip} was refused (${why})`);
    // Plays and claims have promises to say so. Other commands have only this.
    if (isPlay || marker) return;
    this.#events.report(
      new PlayheadError(reason, `${what} ${clip} of host ${quote(handle.hostId)} was undone (${why})`),
    );
  }

  #remember(track: string, clause: string): void {
    const { byTrack } = this;
    byTrack.delete(track);
    byTrack.set(track, clause);
    const [oldest] = byTrack.keys();
    if (byTrack.size > REMEMBERED_TRACKS) byTrack.delete(oldest);
  }
}
