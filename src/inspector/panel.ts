import type { PlayheadError } from "../base/errors.ts";
import type { Replica } from "../replica/replica.ts";
import type { ReplicaHost } from "../replica/types.ts";
import { button, element, setText } from "./dom.ts";
import { Figures } from "./figures.ts";
import { HostHistory } from "./history.ts";
import { HostPager } from "./host-pager.ts";
import { keepButtonsUnfocused, shieldGame } from "./input.ts";
import { Refusals } from "./refusals.ts";
import { legend, Timeline } from "./timeline.ts";
import { KEPT_SECONDS, Watcher } from "./watcher.ts";

const HOSTS_PER_PAGE = 5;
const MOST_ERRORS = 3;
/** In seconds. Listing the hosts is the only work that grows with the room, so it is done seldom. */
const DRAW_INTERVAL = 0.03;
const LIST_INTERVAL = 0.5;

/** The inspector's face. */
export class Panel<Content> {
  readonly element: HTMLElement;
  readonly header: HTMLElement;
  readonly #replica: Replica<Content>;
  readonly #watcher: Watcher<Content>;
  readonly #unsubscribes: (() => void)[];
  readonly #figures = new Figures();
  readonly #refusals = new Refusals();
  readonly #pager = new HostPager(HOSTS_PER_PAGE);
  readonly #timeline = new Timeline();
  readonly #errors = element("ul", "errors");
  readonly #body: HTMLElement;
  #hosts = new Map<string, ReplicaHost<Content>>();
  /** While frozen: the instant that is shown, and the histories as they were then. */
  #frozen: { at: number; histories: Map<string, HostHistory> } | undefined;
  #drawnAt = -Infinity;
  #listedAt = -Infinity;

  constructor(replica: Replica<Content>) {
    this.#replica = replica;
    this.#watcher = new Watcher(replica);
    const { connection, headline, details } = this.#figures;
    const colors = legend(["predicted", "waiting", "scheduled", "cosmetic", "gameplay", "claim", "refusal"]);
    const parts = [
      headline,
      this.#refusals.element,
      this.#pager.element,
      this.#timeline.element,
      colors,
      this.#errors,
      details,
    ];
    this.#body = element("div", "body", ...parts);
    const freeze = toggle("Freeze", "Freeze the timeline", (pressed) => this.#freeze(pressed));
    const fold = toggle("Fold", "Fold the inspector", (pressed) => {
      this.#body.hidden = pressed;
    });
    this.header = element("header", "", element("strong", "", "Playhead"), connection, freeze, fold);
    this.element = element("aside", "panel", this.header, this.#body);
    this.element.ariaLabel = "Playhead inspector";
    shieldGame(this.element);
    keepButtonsUnfocused(this.element);
    this.#unsubscribes = [
      replica.on("marker", (event) => this.#watcher.addMarker(event)),
      replica.on("playAccepted", ({ playback }) => this.#watcher.addPlay(playback)),
      replica.on("refused", (event) => {
        this.#watcher.addRefusal(event);
        this.#refusals.add(event, replica.now());
      }),
      replica.on("error", (error) => this.#showError(error)),
    ];
  }

  /** `pageTime` paces the work; the timeline itself is on the replica's clock. */
  refresh(pageTime: number): void {
    if (pageTime - this.#drawnAt < DRAW_INTERVAL) return;
    this.#drawnAt = pageTime;
    const now = this.#replica.now();
    if (pageTime - this.#listedAt >= LIST_INTERVAL) {
      this.#listedAt = pageTime;
      this.#figures.read(this.#replica.metrics(), now);
      if (!this.#frozen) {
        this.#figures.show();
        this.#listHosts();
      }
    }
    this.#watcher.sample(this.#pager.shown.map((id) => this.#hosts.get(id) as ReplicaHost<Content>));
    const isInSight = this.#body.clientWidth > 0;
    if (!isInSight) return;
    if (!this.#frozen) this.#refusals.show(now);
    const to = this.#frozen?.at ?? now;
    this.#timeline.draw(this.#shownHistories(), { from: to - KEPT_SECONDS, to, origin: to });
  }

  dispose(): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
  }

  #freeze(isFrozen: boolean): void {
    const copies = Array.from(this.#watcher.histories, ([id, history]) => [id, history.copy()] as const);
    this.#frozen = isFrozen ? { at: this.#replica.now(), histories: new Map(copies) } : undefined;
  }

  #shownHistories(): ReadonlyMap<string, HostHistory> {
    const frozen = this.#frozen?.histories;
    if (!frozen) return this.#watcher.histories;
    const unwatched = () => Object.assign(new HostHistory(), { note: "was not in the list when it froze" });
    return new Map(this.#pager.shown.map((id) => [id, frozen.get(id) ?? unwatched()]));
  }

  /** The player's own hosts come first. */
  #listHosts(): void {
    const hosts = this.#replica.hosts();
    const ordered = [...hosts.filter((host) => host.owned), ...hosts.filter((host) => !host.owned)];
    this.#hosts = new Map(ordered.map((host) => [host.id, host]));
    this.#pager.setHosts([...this.#hosts.keys()]);
  }

  #showError({ code, message }: PlayheadError): void {
    const item = element("li");
    setText(item, `${code}: ${message}`);
    for (const older of [...this.#errors.children]) if (older.textContent === item.textContent) older.remove();
    this.#errors.prepend(item);
    this.#errors.children[MOST_ERRORS]?.remove();
  }
}

function toggle(text: string, label: string, onChange: (pressed: boolean) => void): HTMLButtonElement {
  const made = button(text, label, () => {
    made.ariaPressed = String(made.ariaPressed !== "true");
    onChange(made.ariaPressed === "true");
  });
  made.ariaPressed = "false";
  return made;
}
