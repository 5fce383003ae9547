import type { Outcome } from "playhead";
import { describeRefusal } from "../../../../src/replica/prediction/reasons.ts";
import { el, setText } from "../common/dom.ts";

const MOST_LINES = 30;

/** What was tried and what came of it, newest first. */
export class Log {
  readonly element = el("ol", "log");

  note(what: string, result: string, tone: string, why?: string): void {
    const verdict = el("b");
    setText(verdict, result, tone);
    this.element.prepend(el("li", "", el("span", "", what), verdict, ...(why ? [el("small", "", why)] : [])));
    this.element.children[MOST_LINES]?.remove();
  }

  readonly noteAnswer = (attempt: string, outcome: Outcome): void => {
    if (outcome.ok) this.note(attempt, "accepted", "warn");
    else this.note(attempt, outcome.reason, "bad", describeRefusal(outcome));
  };
}
