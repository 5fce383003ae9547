import { CLAIM_DEFAULTS, judgeClaim } from "../../playback/judge.ts";
import { CLAIM_RANGES, enter } from "../../playback/ledger.ts";
import { forgetPast } from "../../playback/past.ts";
import { type PlaybackRecord, wasCutShort } from "../../playback/record.ts";
import { instantOf, markersIn, rateOf } from "../../playback/timeline.ts";
import type { Claim } from "../../wire/messages.ts";
import type { Outcome } from "../../wire/types.ts";
import { ReplicaHandle } from "./replica-handle.ts";

const { claimTolerance: tolerance, claimWindow } = CLAIM_DEFAULTS;

/** A playback that this machine decides about, claims on it included. */
export class LocalHandle extends ReplicaHandle {
  #past: PlaybackRecord[] | undefined;

  override move(record: PlaybackRecord, at: number): void {
    if (record.intent.pin.guarded && record.changedAt > this.record.changedAt) {
      this.#past ??= [];
      this.#past.push(this.record);
      forgetPast(this.#past, record, at - claimWindow);
    }
    super.move(record, at);
  }

  /** It answers at once, and there is no event: the caller acts on the outcome. */
  judge({ ordinal, cycle, time }: Claim): Outcome {
    const now = this.owner.catchUp();
    const { record, scanner } = this;
    const placed = markersIn(record, cycle).markers[ordinal];
    if (placed.marker.kind !== "claim") return { ok: false, reason: "unknown-marker" };
    const history = [...(this.#past ?? []), record];
    const cutAt = history.find(wasCutShort)?.changedAt;
    const during = { from: now - claimWindow, until: now, now };
    const verdict = judgeClaim({ placed, cycle, time, tolerance, history, cutAt, ...during });
    // A well-placed claim that an authority would let wait for the crossing.
    const runs = rateOf(record) !== 0 && this.owner.clock.frozenAt === undefined;
    const comesInTime =
      runs && instantOf(record, cycle, record.backwards ? placed.until : placed.time) < now + claimWindow;
    const counts = typeof verdict === "number" || (verdict.isEarly && comesInTime);
    if (!counts) return { ok: false, reason: verdict.reason, detail: verdict.detail };
    const isFirst = !scanner || enter(scanner.ledger, placed.slot, cycle, CLAIM_RANGES);
    return isFirst ? { ok: true } : { ok: false, reason: "duplicate" };
  }
}
