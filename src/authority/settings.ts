import { checkSettings } from "../base/options.ts";
import { CLAIM_DEFAULTS } from "../playback/judge.ts";
import type { AuthorityOptions } from "./types.ts";

const DEFAULTS = {
  maxBackdate: 0.25,
  backdateSlack: 0.1,
  ...CLAIM_DEFAULTS,
  history: 1,
  replayWait: 5,
};

/** The numeric options of an authority, in seconds. `AuthorityOptions` explains each. */
export type Settings = Readonly<typeof DEFAULTS>;

export function settingsOf(options: AuthorityOptions): Settings {
  return checkSettings(options, "Authority", DEFAULTS, ["catalog", "nowSeconds", "authorize", "limits"]);
}

/** For how long replaced records are kept, for `layersAt` and for claims. */
export function keptHistory({ history, claimWindow }: Settings): number {
  return Math.max(history, claimWindow * 2);
}
