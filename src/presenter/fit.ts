import { describeCause, PlayheadError, printable, quote } from "../base/errors.ts";
import type { EventQueue } from "../base/events.ts";
import type { Layering } from "../catalog/types.ts";
import { NONE } from "../playback/record.ts";
import type { ContentEntry } from "./content/coordinator.ts";
import type { Evaluator } from "./types.ts";

const REMEMBERED_MASKS = 64;

/** What one skeleton has said of clips and masks, so that each is checked and reported once. */
export class Fits<Content> {
  /** A list, since a map for each host would outweigh its playbacks. */
  #clips: readonly { entry: ContentEntry<Content>; problem: string }[] = NONE;
  #masks: readonly { mask: object; key: string; problem: string }[] = NONE;
  readonly #hostId: string;
  readonly #events: EventQueue;

  constructor(hostId: string, events: EventQueue) {
    this.#hostId = hostId;
    this.#events = events;
  }

  /** Why the clip does not fit, or "". */
  problemWith(evaluator: Evaluator<Content>, entry: ContentEntry<Content>): string {
    for (const known of this.#clips) if (known.entry === entry) return known.problem;
    const problem = ask(() => evaluator.check?.(entry.resident?.content as Content));
    this.#clips = this.#clips.filter((known) => known.entry.resident).concat({ entry, problem });
    this.#report("incompatible", `Clip ${quote(entry.pin.info.name)} does not fit`, problem);
    return problem;
  }

  problemWithMask(evaluator: Evaluator<Content>, mask: NonNullable<Layering["mask"]>): string {
    for (const known of this.#masks) if (known.mask === mask) return known.problem;
    const key = JSON.stringify(mask);
    const known = this.#masks.find((each) => each.key === key);
    if (known) return Object.assign(known, { mask }).problem;
    const problem = ask(() => evaluator.checkMask?.(mask));
    this.#masks = [...this.#masks.slice(1 - REMEMBERED_MASKS), { mask, key, problem }];
    this.#report("bad-mask", "A mask does not fit", problem);
    return problem;
  }

  #report(code: string, what: string, problem: string): void {
    if (problem) this.#events.report(new PlayheadError(code, `${what} host ${quote(this.#hostId)}: ${problem}`));
  }
}

function ask(check: () => string | undefined): string {
  try {
    const answer = check();
    return typeof answer === "string" ? printable(answer) || "no reason was given" : "";
  } catch (cause) {
    return `the evaluator's check threw: ${describeCause(cause)}`;
  }
}
