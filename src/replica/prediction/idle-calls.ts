import type { Adjustment } from "../../playback/commands.ts";

/** A call that is repeated is sent this often, so that its refusal is still reported. */
const REPEAT_AFTER = 1;
const MOST_SUBJECTS = 32;

/** One playback's calls that changed nothing here, and were sent in case they do on the authority. */
export class IdleCalls {
  /** The last call for each pause reason, and of each other command. */
  readonly #sent = new Map<string, { call: string; at: number }>();

  /** Notes the call. False when it only repeats the last one on its subject, as on every frame. */
  admit(adjustment: Adjustment, now: number): boolean {
    const subject = "reason" in adjustment ? `pause ${adjustment.reason}` : adjustment.type;
    const call = JSON.stringify(adjustment);
    const last = this.#sent.get(subject);
    if (last?.call === call && now < last.at + REPEAT_AFTER) return false;
    if (this.#sent.size >= MOST_SUBJECTS) this.#sent.clear();
    this.#sent.set(subject, { call, at: now });
    return true;
  }
}
