import type { AuthorityHost } from "playhead";
import type { FighterDriver } from "../fighter-graph.ts";
import type { Fighter, Place } from "../messages.ts";
import type { Trail } from "../trail.ts";

/** A fighter as the server keeps it. */
export interface Member extends Omit<Fighter, keyof Place | "at"> {
  readonly host: AuthorityHost;
  readonly driver: FighterDriver;
  readonly trail: Trail;
  revivesAt?: number;
}

export function snapshotOf({ id, name, hue, health, trail }: Member): Fighter {
  return { id, name, hue, health, ...trail.last };
}
