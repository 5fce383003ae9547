import type { Catalog } from "../catalog/catalog.ts";
import type { Pin } from "../catalog/pin.ts";
import type { Context } from "../playback/handle.ts";
import type { World } from "../playback/world.ts";
import type { PresenterContext } from "../presenter/context.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import type { Outbox } from "./prediction/outbox.ts";

/** What a replica's table of hosts needs of each networked one. */
export interface ScheduledHost {
  readonly id: string;
  /** It has nothing to do, so it need live only as long as the game holds it. */
  readonly isIdle: boolean;
  isDue(now: number): boolean;
  catchUp(now: number): number;
}

/** What a host needs of its replica. */
export interface ReplicaContext<Content> extends Context {
  readonly presentation: PresenterContext<Content>;
  /** Local hosts, and the local plays of networked ones. */
  readonly local: World;
  readonly outbox: Outbox;
  readonly hosts: {
    readonly active: Map<string, ScheduledHost>;
    /** Those with news that their playbacks do not show yet. */
    readonly withNews: Set<ScheduledHost>;
  };
  /** The authority that last welcomed it. */
  readonly run: RemoteRun | undefined;
  /** What waits for the first welcome. */
  readonly awaitingCatalog: Set<() => void>;
  /** Once it is disposed of: what further calls throw. */
  readonly disposal: Error | undefined;
  readonly viewDelay: number;
  readonly connectionsMade: number;
  /** When `update()` last began. */
  readonly updatedAt: number;
  /** False in a hidden tab, where `update()` is not being called. */
  hasFrames(now: number): boolean;
  /** The one in the replica's options. */
  readonly ownCatalog: Catalog | undefined;
  /** A clip for this machine alone. Undefined while the authority's catalog may still bring it. */
  resolveLocal(name: string, version?: string): Pin | undefined;
}

/** With no `update()` for this long, the tab is taken to be hidden. So is one under 4 frames a second, between frames. */
export const FRAMES_MISSING = 0.25;
