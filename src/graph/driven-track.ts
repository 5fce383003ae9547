import type { Catalog, Host, Playback, PlayOptions } from "../index.ts";
import { isLocked, stopFade } from "./clips.ts";
import type { GraphState, GraphTrack, GraphTransition } from "./definition.ts";
import { chainOf, stateOf } from "./definition.ts";

/** The latest input, boxed since any value can be one. Undefined before the first `update`. */
export type Latest = { readonly input: unknown } | undefined;

/** A late answer moves a playback back by less than this many seconds, or its request has timed out. */
const LONGEST_SETBACK = 3;

/** One track of one host, as a driver reads and commands it. */
export class DrivenTrack {
  readonly definition: GraphTrack;
  readonly #host: Host;
  /** What had the track when it was last read, unless this driver has commanded it since. */
  #seen: Playback | undefined;
  /** When each playback was seen to have left the track without a command of this driver's. */
  readonly #leftAt = new WeakMap<Playback, number>();
  /** The last play, which an owner does not predict if it is sure to be refused. */
  #asked: (Playback & { predicted?: boolean }) | undefined;
  /** What each playback was last given as its blend or target, and when. */
  readonly #fed = new WeakMap<Playback, { value: string; at: number }>();

  constructor(definition: GraphTrack, host: Host) {
    this.definition = definition;
    this.#host = host;
  }

  /** The playback that has the track. */
  get current(): Playback | undefined {
    const playback = this.#host.track(this.definition.name);
    const current = playback?.state === "playing" || playback?.state === "holding" ? playback : undefined;
    if (this.#seen && this.#seen !== current && this.#seen.state !== "scheduled") {
      this.#leftAt.set(this.#seen, this.#host.now());
    }
    this.#seen = current;
    return current;
  }

  get state(): string | null {
    return this.current?.clip.name ?? null;
  }

  /**
   * False while an owner cannot act on the state that it sees: a play is unanswered and not predicted, or a late answer
   * has brought back a playback whose end the driver may have acted on.
   */
  get isSettled(): boolean {
    if (this.#host.authoritative) return true;
    if (this.#asked?.predicted && this.#asked.state === "scheduled") return false;
    const { current } = this;
    const leftAt = current && this.#leftAt.get(current);
    return leftAt === undefined || this.#host.now() > leftAt + LONGEST_SETBACK;
  }

  take(transition: GraphTransition, catalog: Catalog, latest: Latest): void {
    const { definition } = this;
    const state = stateOf(definition, transition.to);
    if (state) {
      const fadeIn = transition.fadeIn ?? state.options.fadeIn;
      this.#asked = this.#host.play(state.name, { ...startingOptions(state, latest), fadeIn });
      // Counted from this state and not from the present one, which a clip of no length has passed already.
      if (this.#asked.state !== "scheduled") this.#queueAfter(state, [], latest);
    } else {
      this.#stop(stopFade(definition, transition, this.state, catalog), catalog);
    }
    this.#seen = state && this.#asked?.state !== "scheduled" ? this.#asked : undefined;
  }

  /** Queues what is missing of the chain of `next`s, as in a ring of states, and feeds each state its input. */
  tend(mayCommand: (state: string) => boolean, latest: NonNullable<Latest>): void {
    const { current, definition } = this;
    const state = stateOf(definition, current?.clip.name);
    if (!current || !state) return;
    if ((state.blend || state.target) && mayCommand(state.name)) this.#feed(current, state, latest.input);
    if (state.next === undefined) return;
    const queued = this.#playbacks().filter((playback) => playback.state === "scheduled");
    for (const playback of queued) {
      const { name } = playback.clip;
      if (mayCommand(name)) this.#feed(playback, stateOf(definition, name), latest.input);
    }
    const names = queued.map(({ clip }) => clip.name);
    const last = stateOf(definition, names.at(-1) ?? state.name);
    if (last && mayCommand(last.name) && this.isSettled) this.#queueAfter(last, names, latest);
  }

  #queueAfter(last: GraphState, queued: readonly string[], latest: Latest): void {
    for (const state of chainOf(this.definition, last.next)) {
      if (queued.includes(state.name)) return;
      this.#host.queue(state.name, startingOptions(state, latest));
    }
  }

  /** Stops the whole chain, oldest first, since the authority may be one state behind or ahead. */
  #stop(fade: number, catalog: Catalog): void {
    const { current, definition } = this;
    if (!current) return;
    const all = this.#playbacks();
    const chain = [current, ...all.filter(({ state }) => state === "scheduled")];
    for (const earlier of all.slice(0, all.indexOf(current)).reverse()) {
      const { name } = earlier.clip;
      const leadsOn = stateOf(definition, name)?.next === chain[0].clip.name;
      if (this.#host.authoritative || !leadsOn || isLocked(definition, name, catalog)) break;
      chain.unshift(earlier);
    }
    for (const playback of chain) playback.stop(fade);
  }

  #feed(playback: Playback, state: GraphState | undefined, input: unknown): void {
    if (state?.blend) {
      const point = state.blend(input);
      if (this.#isNews(playback, point, state.inputFade)) playback.setBlend(point, state.inputFade);
    } else if (state?.target) {
      const target = state.target(input);
      if (this.#isNews(playback, target, state.inputFade)) playback.setTarget(target, state.inputFade);
    }
  }

  /** Giving the same value again would restart its fade, which would then never end. */
  #isNews(playback: Playback, point: readonly number[], fade: number): boolean {
    if (fade === 0) return true;
    const [value, at] = [String(point), this.#host.now()];
    const last = this.#fed.get(playback);
    if (last?.value === value && at < last.at + fade) return false;
    this.#fed.set(playback, { value, at });
    return true;
  }

  #playbacks(): Playback[] {
    return this.#host.playbacks().filter(({ track }) => track === this.definition.name);
  }
}

function startingOptions({ options, blend, target }: GraphState, latest: Latest): PlayOptions {
  return latest ? { ...options, blend: blend?.(latest.input), target: target?.(latest.input) } : options;
}
