import { expect, test } from "vitest";
import { runSeed } from "../../simulator/run.mjs";

/** Seeds that once failed, by the rule that was broken. */
const FAILED_SEEDS = {
  "a playback that a save brings back returns on a replica that saw it end": [18, 25],
  "a prediction that had run out is shown when the authority lets it go on": [24, 139, 302, 368, 922],
  "a command from before the first clock estimate is timed by that estimate": [2],
  "an answer that starts a delayed play later does not take its picture back": [3, 15, 28, 56],
  "a prediction that another had superseded goes on from where it was shown": [20, 53, 333],
  "a prediction that news pushes into the future does not run backwards": [94, 213, 257, 266],
  "a prediction that a lock kept out goes on from where it was shown": [57],
  "a host that is back in view before its leaving is acknowledged is a join": [196],
  "a host that comes into view is a join, though its group's news arrives first": [2, 1170],
};

test.for(Object.entries(FAILED_SEEDS))("%s", async ([, seeds]) => {
  for (const seed of seeds) expect((await runSeed(seed)).violation, `seed ${seed}`).toBeUndefined();
});
