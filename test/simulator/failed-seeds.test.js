import { expect, test } from "vitest";
import { runSeed } from "./run.mjs";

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
  "no run of corrections leaves the owner's picture further back": [268, 1023, 1072, 5781, 6383],
  "a head start does not outlast its playback": [780, 5938],
  "frozen layers do not stay on a paused host": [975, 5357, 5395],
  "a command from before a restart leaves the new playbacks alone": [6310],
  "a host that was only out of view at a reconnect is not taken for destroyed": [6370],
  "a replay does not run again when a crash puts the clock back": [7327],
  "a playback that is over keeps no frozen layer in the picture": [7713, 9474],
  "a head start holds its ground when the clock is put back": [7979, 9380, 9616],
  "a play that was given to one generation of a host reaches no other after a restore": [7973],
  "a replay repeats no marker when a late pause puts its host's clock back": [2532, 3256, 3560],
  "a claim that waited in a save is judged afresh after a crash": [3552, 8517, 8938, 9390, 9560],
  "a faint replay does not leave the picture at a freeze and come back at the thaw": [10106],
  "a playback that news brought back to life, and that is then superseded unseen, stays unseen": [9997],
  "a picture that is superseded between two frames keeps its lead up to that instant": [5281],
  "the later of two frozen copies may outlast the live layer": [3720],
  "a late word that a host is hidden loses no later change": [8083],
  "a loop stays gone while its queue has a head start": [2067],
  "a pause that is heard of five seconds late repeats no marker": [9890],
};

test.for(Object.entries(FAILED_SEEDS))("%s", async ([, seeds]) => {
  for (const seed of seeds) expect((await runSeed(seed)).violation, `seed ${seed}`).toBeUndefined();
});
