import { describeRefusal } from "../replica/prediction/reasons.ts";
import type { RefusedEvent } from "../replica/types.ts";
import { element, setChildren, setText } from "./dom.ts";

const MOST_REFUSALS = 50;

interface Entry {
  what: string;
  reason: string;
  why: string;
  count: number;
  /** When it last happened, on the replica's clock. */
  at: number;
}

/** The latest refusals on any host, newest first. They stay when their playbacks have left the timeline. */
export class Refusals {
  readonly #list = element("ol");
  readonly element = element("section", "refusals", element("h2", "", "Refused"), this.#list);
  /** Oldest first. One that comes again is counted, so that a flood of one kind does not push the others out. */
  readonly #entries = new Map<string, Entry>();
  readonly #rows = new WeakMap<Entry, ReturnType<typeof row>>();

  constructor() {
    this.element.hidden = true;
  }

  add(event: RefusedEvent, at: number): void {
    const { playback, command, marker, reason } = event;
    const what = `${playback.hostId}: ${command} ${marker ? `${marker.name} of ` : ""}${playback.clip.name}`;
    const why = describeRefusal(event);
    const key = JSON.stringify([what, reason, why]);
    const entry = this.#entries.get(key) ?? { what, reason, why, count: 0, at };
    this.#entries.delete(key);
    this.#entries.set(key, Object.assign(entry, { count: entry.count + 1, at }));
    if (this.#entries.size > MOST_REFUSALS) this.#entries.delete(this.#entries.keys().next().value as string);
  }

  show(now: number): void {
    const items = [...this.#entries.values()].reverse().map((entry) => {
      const { item, when } = this.#rows.get(entry) ?? row(entry);
      this.#rows.set(entry, { item, when });
      setText(when, `${entry.count > 1 ? `${entry.count} times, last ` : ""}${ago(now - entry.at)}`);
      return item;
    });
    setChildren(this.#list, items);
    this.element.hidden = items.length === 0;
  }
}

function row({ what, reason, why }: Entry) {
  const [subject, code, words, when] = [element("bdi"), element("b"), element("bdi"), element("span", "note")];
  setText(subject, what);
  setText(code, reason);
  setText(words, why);
  return { item: element("li", "", subject, when, element("p", "", code, " ", words)), when };
}

function ago(seconds: number): string {
  return seconds < 60 ? `${Math.floor(seconds)} s ago` : `${Math.floor(seconds / 60)} min ago`;
}
