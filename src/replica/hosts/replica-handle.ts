import type { Json } from "../../base/json.ts";
import type { Command } from "../../playback/commands.ts";
import { Handle, type HandleOwner } from "../../playback/handle.ts";
import { hasEnded, hasSameMarkers, onlySteers, type PlaybackRecord, playbackId } from "../../playback/record.ts";
import type { EndReason, MarkerEvent } from "../../playback/types.ts";
import type { HostPresenter } from "../../presenter/host-presenter.ts";
import type { PlaybackPresenter } from "../../presenter/playback-presenter.ts";
import type { TimeBase } from "../../presenter/reused-layer.ts";
import type { Identity } from "../../wire/messages.ts";
import type { Outcome } from "../../wire/types.ts";
import type { IdleCalls } from "../prediction/idle-calls.ts";
import type { ReplicaPlayback } from "../types.ts";

/** The host of a `ReplicaHandle`. */
export interface ReplicaOwner extends HandleOwner {
  readonly timeBase: TimeBase;
  /** For how long news of the next clip may be on its way after an end. */
  readonly newsWait: number;
  claim(handle: ReplicaHandle, marker: string | MarkerEvent, payload: Json | undefined): Promise<Outcome>;
  /** A claim marker had grown too old to be delivered. */
  claimMissed?(handle: ReplicaHandle, marker: MarkerEvent): void;
}

const ACCEPTED: Promise<Outcome> = Promise.resolve(Object.freeze({ ok: true }));

/** A playback on a replica: local, followed from the authority, or predicted. */
export class ReplicaHandle extends Handle implements ReplicaPlayback {
  declare readonly owner: ReplicaOwner;
  /** The authority's, once there is one. Until then `request` names it. */
  identity: Identity | undefined;
  /** The number of the request that played it. */
  request: number | undefined;
  confirmed = ACCEPTED;
  predicted = false;
  /** An answer to one of its commands is among the news that its host has not shown yet. */
  isAnswered = false;
  /** When each of its setters was last called. Made for a playback whose owner calls any. */
  setterCalledAt: Partial<Record<Command["type"], number>> | undefined;
  /** The authority has not heard, or will not hear, of some calls to its setters. */
  hasMergedCalls = false;
  idleCalls: IdleCalls | undefined;
  presenter: PlaybackPresenter<unknown> | undefined;

  override get id(): string {
    const { identity, record } = this;
    return identity
      ? playbackId(identity.run, identity.hostNumber, identity.epoch)
      : playbackId(record.intent.run, this.request === undefined ? this.owner.number : 0, record.epoch);
  }

  override get epoch(): number {
    return this.identity?.epoch ?? this.record.epoch;
  }

  async claim(marker: string | MarkerEvent, payload?: Json): Promise<Outcome> {
    return this.owner.claim(this, marker, payload);
  }

  override stop(fade?: number): void {
    super.stop(fade);
    if (this.reason === "ended" && !this.identity) this.presenter?.withdraw(fade, this.owner.catchUp());
  }

  /** `joinedAt` is when this replica learned of it, if it was under way before the replica came. */
  show<Content>(host: HostPresenter<Content>, joinedAt: number | undefined): void {
    this.presenter = host.add(this, joinedAt) as PlaybackPresenter<unknown>;
    this.presenter.changed();
  }

  /** Emits what it has passed up to `at`, before news takes its record's place from there on. */
  scanTo(at: number): void {
    if (this.reason) return;
    this.scanner?.catchUp(at);
    this.presenter?.scanTo(at);
  }

  override move(record: PlaybackRecord, at: number): void {
    if (onlySteers(this.record, record) && this.presenter?.steer(record)) {
      if (!hasSameMarkers(this.record, record)) this.presenter.scanTo(at);
      super.move(record, at);
      return;
    }
    const ends = record.ends > this.record.ends && hasEnded(record);
    if (!ends) this.presenter?.scanTo(at);
    super.move(record, at);
    // A picture that lagged behind its end gets there now, or never.
    if (ends || (record.phase === "done" && hasEnded(record))) this.presenter?.scanTo(at);
    this.presenter?.changed();
  }

  /** Takes a record that does not follow from the last one: what lies between the two was never so. */
  replace(record: PlaybackRecord, at: number): void {
    const was = this.record;
    this.record = record;
    this.startScanner();
    this.scanner?.catchUp(at);
    if (hasEnded(record)) this.presenter?.scanTo(at);
    // A late weight must be smoothed, and an answer may have moved a fade.
    const isPlain = onlySteers(was, record) && was.weight === record.weight && !this.isAnswered && !this.predicted;
    if (!(isPlain && this.presenter?.steer(record))) this.presenter?.changed();
  }

  override finish(reason: EndReason, at: number): void {
    super.finish(reason, at);
    this.presenter?.changed();
  }
}
