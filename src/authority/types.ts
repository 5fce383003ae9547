import type { Json } from "../base/json.ts";
import type { Limits } from "../base/limits.ts";
import type { Summary } from "../base/summary.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo, PlayOptions, Point } from "../catalog/types.ts";
import type { Host, Layer, LogicalEvents, MarkerEvent, Playback } from "../playback/types.ts";
import type { Link, RefusalReason, Traffic } from "../wire/types.ts";

/** A host on the authority, as `Authority.spawn` returns it. */
export interface AuthorityHost extends Host {
  /** The authority's. */
  readonly catalog: Catalog;
  /** The id of the one client that may command it. */
  readonly owner: string | undefined;
  /** With a group, only its owner and the peers that watch that group see it. */
  readonly group: string | undefined;
  /** A new host, with the same owner and group, whose playbacks go on from the same positions under ids of their own. */
  clone(id: string): AuthorityHost;
  /** What it was playing at that `now()`, oldest first. Throws beyond the history that is kept. */
  layersAt(time?: number): Layer<ClipInfo>[];
  /** Hands it to another client, or to none. Its playbacks go on. */
  setOwner(client: string | undefined): void;
  /** Moves it to another group, or to none. Replicas that no longer see it end its playbacks as "hidden". */
  setGroup(group: string | undefined): void;
  /** Ends its playbacks as "destroyed", on every machine. Its id may then be spawned again. */
  destroy(): void;
}

/** The authority's end of one client's connection. */
export interface Peer extends Link {
  /** The id that `Authority.accept` was given. */
  readonly client: string;
  /** The groups that this client sees, besides hosts with no group and hosts that it owns. */
  watch(groups: readonly string[]): void;
}

/** A stretch of a host's clock, with both its ends. */
export interface TimeSpan {
  /** Its start. */
  from: number;
  /** Its end. */
  until: number;
}

/** One `play` or `queue` of the last seconds, and what came of it. Instants are on its host's clock. */
export interface RecentPlay {
  /** What it made, which may be done by now. */
  playback: Playback;
  /** Which of the two it was. */
  command: "play" | "queue";
  /** Whether a client asked for it. */
  byClient: boolean;
  /** By how many seconds, at most, it ran ahead on its owner's screen, because its request came late. */
  lateBy: number;
  /** When it took the track. Undefined while it is scheduled. */
  startedAt: number | undefined;
  /** When it ceased to have the track. Undefined until then. */
  leftAt: number | undefined;
  /** Whether it left by its natural end, and not by a stop or a newer play. */
  ended: boolean;
  /** Whether it has been given a `stop`, which may have come after its end. */
  stopped: boolean;
  /** When its windows of that name were open, up to now. */
  windows(name: string): TimeSpan[];
}

/** What every `CommandRequest` has. Instants are on the host's clock, `host.now()`. */
export interface RequestFacts {
  /** The id of the client that asks. */
  client: string;
  /** It is that client's. */
  host: AuthorityHost;
  /** What is to be played, or what the playback plays. */
  clip: ClipInfo;
  /** When the client says that it gave the command. It may lie. */
  givenAt: number;
  /** When the command will take effect if it is allowed now. It is never in the future. */
  effectiveAt: number;
  /** Whether the game has commanded, paused or resumed the host since `givenAt`, so that the client acted on old news. */
  overtaken: boolean;
  /** What a track of the host has played lately, is playing and has scheduled, in that order. */
  recent(track: string): RecentPlay[];
}

/**
 * What `authorize` answers. Only true allows, and `deny` becomes the outcome's detail. With `waitUntil`, an instant of
 * the host's clock, it is asked again on each tick, and with an `effectiveAt` no earlier than that once it has come.
 * The client's later commands wait behind it, and after 2 s it is denied.
 */
export type Verdict = boolean | { deny: string } | { waitUntil: number };

/**
 * A client's command, as `authorize` is asked about it. A play has its `options`, with the clip's defaults filled in,
 * and the playback that it `replaces`. Any other command has its `playback` and its arguments.
 */
export type CommandRequest = RequestFacts &
  (
    | { command: "play" | "queue"; options: PlayOptions; replaces?: Playback }
    | { command: "seek"; playback: Playback; time: number }
    | { command: "setSpeed"; playback: Playback; speed: number }
    | { command: "setWeight"; playback: Playback; weight: number; fade: number }
    | { command: "setBlend"; playback: Playback; at: readonly number[]; fade: number }
    | { command: "setTarget"; playback: Playback; target: Point; fade: number }
    | { command: "finishLoop"; playback: Playback }
    | { command: "pause" | "resume"; playback: Playback; reason: string }
    | { command: "stop"; playback: Playback; fade: number }
  );

/** The options of `new Authority` and `Authority.restore`. Times are in seconds. */
export interface AuthorityOptions {
  /** The clips that hosts may play. */
  catalog: Catalog;
  /** Any monotonic clock. Default: `performance.now()`. */
  nowSeconds?: () => number;
  /** Decides each command of a client. `playhead/graph` makes one. Without it, all is allowed that touches no guarded clip. */
  authorize?: (request: CommandRequest) => Verdict;
  /** Replaces some of the default limits. Give the catalog and the replicas the same values. */
  limits?: Partial<Limits>;
  /** How far back a client's command may start. Default 0.25. */
  maxBackdate?: number;
  /** How much further back than the client's measured one-way delay. Default 0.1. */
  backdateSlack?: number;
  /** How far short of its marker a claimed position may be. Default 0.05. */
  claimTolerance?: number;
  /** How long after the crossing a claim is good, beyond its line's delay, and how long an early one waits. Default 0.5. */
  claimWindow?: number;
  /** How far a claim's `seenAt` may lie before its `at`. Default 0.5. */
  maxViewDelay?: number;
  /** How far back `layersAt` can look. It also reaches the `seenAt` of a claim that was just accepted. Default 1. */
  history?: number;
  /** How long after a natural end a `stop` still reaches the replicas, to withdraw a waiting replay. Default 5. */
  replayWait?: number;
}

/** What `Authority.on` can listen for, by type. */
export interface AuthorityEvents extends LogicalEvents<Playback> {
  /** A gameplay marker was crossed. It comes once for each event id. */
  marker: MarkerEvent;
  /** An owner's claim was accepted. It comes once for each event id. */
  claim: MarkerEvent & {
    /** The id of the client that claimed. */
    client: string;
    /** The client's word, so check it. */
    payload?: Json;
    /** When other hosts were as the claimer saw them: `at` less its view delay. Give it to a victim's `layersAt`. */
    seenAt: number;
  };
}

/** What `Authority.metrics` returns. */
export interface AuthorityMetrics extends Traffic {
  /** Connected now. */
  peers: number;
  /** Not destroyed. */
  hosts: number;
  /** Not done, as of the last `update()`. */
  playbacks: number;
  /** Totals of refused requests and claims. */
  refusals: Partial<Record<RefusalReason, number>>;
  /** Links closed for a bad packet. */
  protocolErrors: number;
  /** Totals for clients that sent more than their budget: packets that were ignored, and links closed for a flood. */
  overBudget: { droppedPackets: number; closedLinks: number };
  /** Seconds spent in `update()`, on `nowSeconds`. */
  tick: Summary;
}

/** What a host is spawned with. */
export interface SpawnOptions {
  /** The client that may command it. */
  owner?: string;
  /** With a group, only the owner and that group's watchers see it. */
  group?: string;
  /** The game's own, such as which model to draw. It is fixed from here on, and at most 1 KiB as JSON. */
  data?: Json;
}
