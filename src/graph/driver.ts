import type { AuthorityHost, Catalog, ClipInfo, Host, ReplicaHost } from "../index.ts";
import { isExclusive, isLocked, isOpenToClients } from "./clips.ts";
import type { Definition, GraphTransition } from "./definition.ts";
import { checkKnown, leaves } from "./definition.ts";
import { driverOfHost } from "./driven-hosts.ts";
import { DrivenTrack, type Latest } from "./driven-track.ts";
import type { Driver, TakenTransition } from "./types.ts";

/** What all the drivers of a graph share. */
export interface DriverContext {
  readonly definition: Definition;
  readonly events: readonly string[];
  readonly inputBuffer: number;
  /** Throws if the graph does not fit the catalog. */
  check(catalog: Catalog): void;
}

export class GraphDriver implements Driver<unknown> {
  readonly tracks: readonly string[];
  lastTransition: TakenTransition | undefined;
  readonly #graph: DriverContext;
  readonly #host: Host & Partial<Pick<ReplicaHost<unknown>, "owned" | "inView"> & Pick<AuthorityHost, "owner">>;
  readonly #tracks: ReadonlyMap<string, DrivenTrack>;
  /** The events that no transition took, each with when it was last sent, on the host's clock. */
  readonly #buffered = new Map<string, number>();
  #latest: Latest;

  constructor(graph: DriverContext, host: Host) {
    this.#graph = graph;
    this.#host = host;
    this.tracks = Object.freeze([...graph.definition.keys()]);
    this.#tracks = new Map([...graph.definition].map(([name, track]) => [name, new DrivenTrack(track, host)]));
  }

  update(input: unknown): void {
    const latest = { input };
    this.#latest = latest;
    const catalog = this.#begin();
    if (!catalog) return;
    // On an owned host the authority leaves to the owner all that a client may do.
    const defers = this.#host.owner !== undefined;
    for (const track of this.#tracks.values()) {
      const { start, transitions } = track.definition;
      const isOwnersStart = start && defers && !isLocked(track.definition, start.to, catalog);
      if (start && !isOwnersStart && this.#canTake(track, start, catalog)) this.#take(track, start, catalog);
      const due = transitions.find(
        (each) => each.on === undefined && (!defers || each.authorityOnly) && this.#canTake(track, each, catalog),
      );
      if (due) this.#take(track, due, catalog);
    }
    for (const [event, sentAt] of this.#buffered) {
      const isStale = Math.abs(this.#host.now() - sentAt) >= this.#graph.inputBuffer;
      if (isStale || this.#offer(event, catalog)) this.#buffered.delete(event);
    }
    for (const track of this.#tracks.values()) {
      const mayCommand = (state: string) =>
        isLocked(track.definition, state, catalog) ? this.#host.authoritative : !defers;
      track.tend(mayCommand, latest);
    }
  }

  send(event: string): boolean {
    checkKnown(event, "event", this.#graph.events, "send");
    const catalog = this.#begin();
    if (!catalog) return false;
    this.#buffered.delete(event);
    if (this.#offer(event, catalog)) return true;
    this.#buffered.set(event, this.#host.now());
    return false;
  }

  state(track: string): string | null {
    return this.#track(checkKnown(track, "track", this.tracks, "state")).state;
  }

  /** Begins an `update` or a `send`. Gives the catalog, or undefined while this machine cannot command the host. */
  #begin(): Catalog | undefined {
    driverOfHost.set(this.#host, this);
    const { catalog, owned, inView } = this.#host;
    if (catalog) this.#graph.check(catalog);
    return owned === false || inView === false ? undefined : catalog;
  }

  #offer(event: string, catalog: Catalog): boolean {
    let isTaken = false;
    for (const track of this.#tracks.values()) {
      const transition = track.definition.transitions.find(
        (each) => each.on === event && this.#canTake(track, each, catalog),
      );
      if (transition) this.#take(track, transition, catalog);
      isTaken ||= transition !== undefined;
    }
    return isTaken;
  }

  #canTake(track: DrivenTrack, transition: GraphTransition, catalog: Catalog): boolean {
    const { when, during, conditions } = transition;
    const { state } = track;
    if (!leaves(transition, state) || (state === null && transition.to === null)) return false;
    if (during !== undefined && !track.current?.inWindow(during)) return false;
    for (const condition of conditions) {
      const other = this.#track(condition.track);
      if (!condition.states.includes(other.state) || !other.isSettled) return false;
    }
    if (when && !(this.#latest && when(this.#latest.input))) return false;
    return this.#host.authoritative || this.#mayAsk(track, transition, catalog);
  }

  /** An owner asks for nothing that the authority is known to refuse. */
  #mayAsk(track: DrivenTrack, transition: GraphTransition, catalog: Catalog): boolean {
    const { definition } = track;
    if (!track.isSettled || !isOpenToClients(definition, transition, catalog)) return false;
    if (isLocked(definition, track.state, catalog)) return false;
    if (transition.to === null || !isExclusive(catalog.get(transition.to) as ClipInfo, catalog)) return true;
    return !this.#host
      .playbacks()
      .some(
        (other) => other.track !== definition.name && other.state === "playing" && isExclusive(other.clip, catalog),
      );
  }

  #take(track: DrivenTrack, transition: GraphTransition, catalog: Catalog): void {
    const from = track.state;
    track.take(transition, catalog, this.#latest);
    const { to, on: event } = transition;
    this.lastTransition = { track: track.definition.name, from, to, event, at: this.#host.now() };
  }

  #track(name: string): DrivenTrack {
    return this.#tracks.get(name) as DrivenTrack;
  }
}
