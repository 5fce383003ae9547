import type { Json } from "../base/json.ts";
import type { Adjustment } from "../playback/commands.ts";
import type { Outcome } from "./types.ts";

/** The parts of a playback's id. */
export interface Identity {
  readonly run: number;
  readonly hostNumber: number;
  readonly epoch: number;
}

/** A playback by its id, or by the request that played it while that is unanswered. */
export type PlaybackReference = Pick<Identity, "run" | "epoch"> | { readonly request: number };

export interface Claim {
  readonly type: "claim";
  readonly ordinal: number;
  readonly cycle: number;
  /** The claimed position, in clip time from the start of that cycle. */
  readonly time: number;
  readonly payload: Json | undefined;
  /** How far in the past the claimer was showing other hosts. */
  readonly viewDelay: number;
}

export interface PlayRequest {
  readonly type: "play" | "queue";
  readonly clip: string;
  /** With the pinned `version`. Unchecked when it comes off the wire. */
  readonly options: unknown;
}

export type RequestBody = PlayRequest | ((Adjustment | Claim) & { readonly playback: PlaybackReference });

export interface Request {
  readonly number: number;
  readonly hostId: string;
  /** The generation that the replica meant, or 0 if it had not heard of the host. */
  readonly hostNumber: number;
  /** When it was given, on the authority's clock. */
  readonly at: number;
  /** Undefined for a kind of request that this version does not know. */
  readonly body: RequestBody | undefined;
}

export interface Answer {
  readonly number: number;
  readonly outcome: Outcome;
  /** Of the playback that a play made. */
  readonly identity?: Identity;
}
