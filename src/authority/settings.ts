import { checkSettings } from "../base/options.ts";
import { CLAIM_DEFAULTS } from "../playback/judge.ts";
import type { AuthorityOptions } from "./types.ts";

const DEFAULTS = {
  maxBackdate: 0.25,
  backdateSlack: 0.1,
  ...CLAIM_DEFAULTS,
  maxViewDelay: 0.5,
  history: 1,
  replayWait: 5,
};

/** The numeric options of an authority, in seconds. `AuthorityOptions` explains each. */
export type Settings = Readonly<typeof DEFAULTS>;

export function settingsOf(options: AuthorityOptions): Settings {
  return checkSettings(options, "Authority", DEFAULTS, ["catalog", "nowSeconds", "authorize", "limits"]);
}

/** The claim window is counted beyond a line's one-way delay, but beyond no more of it than this. */
export const LONGEST_CLAIM_DELAY = 1;

/** For how long `authorize` may keep a request waiting, in seconds. By default a replica gives one up after 3. */
export const LONGEST_WAIT = 2;
