import { clamp } from "../base/numbers.ts";
import { button, element, setText } from "./dom.ts";

/** Chooses a few of any number of hosts, by a filter and a page, so that the work for each frame is bounded. */
export class HostPager {
  readonly element: HTMLElement;
  /** The ids on the current page. */
  shown: readonly string[] = [];
  readonly #perPage: number;
  readonly #filter = element("input");
  readonly #count = element("span", "count");
  readonly #previous = button("‹", "Previous hosts", () => this.#turnTo(this.#page - 1));
  readonly #next = button("›", "Next hosts", () => this.#turnTo(this.#page + 1));
  #ids: readonly string[] = [];
  #page = 0;

  constructor(perPage: number) {
    this.#perPage = perPage;
    Object.assign(this.#filter, { type: "search", placeholder: "Filter hosts", ariaLabel: "Filter hosts" });
    this.#filter.addEventListener("input", () => this.#turnTo(0));
    this.element = element("div", "pager", this.#filter, this.#count, this.#previous, this.#next);
  }

  setHosts(ids: readonly string[]): void {
    this.#ids = ids;
    this.#turnTo(this.#page);
  }

  #turnTo(page: number): void {
    const wanted = this.#filter.value.trim().toLowerCase();
    const matches = wanted ? this.#ids.filter((id) => id.toLowerCase().includes(wanted)) : this.#ids;
    const lastPage = Math.max(0, Math.ceil(matches.length / this.#perPage) - 1);
    this.#page = clamp(page, 0, lastPage);
    const first = this.#page * this.#perPage;
    this.shown = matches.slice(first, first + this.#perPage);
    this.#previous.disabled = this.#page === 0;
    this.#next.disabled = this.#page === lastPage;
    const range = `${first + 1}–${first + this.shown.length} of ${matches.length.toLocaleString("en")}`;
    setText(this.#count, matches.length > 0 ? range : wanted ? "No host matches" : "No hosts");
  }
}
