import type { Json } from "../../base/json.ts";
import type { HostClock } from "../../playback/host-clock.ts";
import type { Records } from "../../playback/record.ts";
import type { Odometer } from "../../playback/travel.ts";
import type { RemoteRun } from "../link/remote-run.ts";

/** One of the authority's hosts at one revision, as this client is told of it. */
export interface HostSnapshot {
  readonly run: RemoteRun;
  /** These two tell it from any other host that had its id. */
  readonly spawnedIn: number;
  readonly number: number;
  readonly clock: HostClock;
  readonly records: Records;
  readonly odometer: Odometer;
  readonly data: Json | undefined;
  /** It was cloned in this client's view, so all its travel is for the game to take. */
  readonly isWitnessed: boolean;
  readonly isOwned: boolean;
}
