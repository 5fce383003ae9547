import type { Json } from "../base/json.ts";
import { Handle, type HandleOwner } from "../playback/handle.ts";
import { hasEnded, type PlaybackRecord, playbackId } from "../playback/record.ts";
import type { EndReason, MarkerEvent } from "../playback/types.ts";
import type { Showing } from "../presenter/showing.ts";
import type { TimeBase } from "../presenter/slot.ts";
import type { Stage } from "../presenter/stage.ts";
import type { Claim, Identity } from "../wire/messages.ts";
import type { Outcome } from "../wire/types.ts";
import { makeClaim } from "./claim.ts";
import type { ReplicaPlayback } from "./types.ts";

export interface ReplicaOwner extends HandleOwner {
  readonly timeBase: TimeBase;
  readonly inView: boolean;
  readonly owned: boolean;
  claim(handle: ReplicaHandle, claim: Claim): Promise<Outcome>;
}

const ACCEPTED: Promise<Outcome> = Promise.resolve(Object.freeze({ ok: true }));

/** A playback on a replica: local, followed from the authority, or predicted. */
export class ReplicaHandle extends Handle implements ReplicaPlayback {
  declare readonly owner: ReplicaOwner;
  /** The authority's, once there is one. Until then `request` names it. */
  identity: Identity | undefined;
  request: number | undefined;
  confirmed = ACCEPTED;
  predicted = false;
  /** An answer to one of its commands is among the news that its host has not shown yet. */
  isAnswered = false;
  showing: Showing<unknown> | undefined;

  override get id(): string {
    const { identity, record } = this;
    return identity
      ? playbackId(identity.run, identity.hostNumber, identity.epoch)
      : playbackId(record.intent.run, this.request === undefined ? this.owner.number : 0, record.epoch);
  }

  /** Under which epoch its host has it now. */
  get epoch(): number {
    return this.identity?.epoch ?? this.record.epoch;
  }

  async claim(marker: string | MarkerEvent, payload?: Json): Promise<Outcome> {
    const claim = makeClaim(this, marker, payload);
    return "ok" in claim ? claim : this.owner.claim(this, claim);
  }

  override stop(fade?: number): void {
    super.stop(fade);
    if (this.reason === "ended" && !this.identity) this.showing?.withdraw(fade, this.owner.catchUp());
  }

  /** `joinedAt` is when this replica learned of it, if it was under way before the replica came. */
  show<Content>(stage: Stage<Content>, joinedAt: number | undefined): void {
    this.showing = stage.add(this, joinedAt) as Showing<unknown>;
    this.showing.changed();
  }

  override move(record: PlaybackRecord, at: number): void {
    const ends = record.ends > this.record.ends && hasEnded(record);
    if (!ends) this.showing?.scanTo(at);
    super.move(record, at);
    // A picture that lagged behind its end gets there now, or never.
    if (ends || (record.phase === "done" && hasEnded(record))) this.showing?.scanTo(at);
    this.showing?.changed();
  }

  /** Takes a record that does not follow from the last one: what lies between the two was never so. */
  replace(record: PlaybackRecord, at: number): void {
    this.record = record;
    this.startScanner();
    this.scanner?.catchUp(at);
    if (hasEnded(record)) this.showing?.scanTo(at);
    this.showing?.changed();
  }

  override finish(reason: EndReason, at: number): void {
    super.finish(reason, at);
    this.showing?.changed();
  }
}
