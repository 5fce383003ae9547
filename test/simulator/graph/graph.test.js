import { expect, test } from "vitest";
import { runGraphSeed } from "./run.mjs";

const SEEDS = 3;

/** Replaces some of the graph's verdicts. */
const overrule = (change) => (authorize) => (request) => change(authorize(request), request);
const allowIf = (pattern) => overrule((verdict) => pattern.test(verdict.deny ?? "") || verdict);

const CANARIES = [
  ["denying in place of waiting", "honest", "refused", overrule((verdict) => verdict === true)],
  [
    "judging by the present",
    "honest",
    "refused",
    (authorize) => (request) => authorize({ ...request, overtaken: true }),
  ],
  ["allowing in place of waiting", "cheat", "gain", overrule((verdict) => "waitUntil" in Object(verdict) || verdict)],
  ["not checking options", "cheat", "gain", allowIf(/is not the state's/)],
  ["not checking `while`", "cheat", "gain", allowIf(/must be/)],
  ["not checking the source", "cheat", "gain", allowIf(/no transition leads there from/)],
];

test.for([
  ["honest", ["plays", "hits", "claims", "waits"]],
  ["cheat", ["plays", "hits", "waits", "denials"]],
])("the %s player is treated as it deserves", async ([player, kinds]) => {
  const totals = Object.fromEntries(kinds.map((kind) => [kind, 0]));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { violation, counts } = await runGraphSeed(player, seed);
    expect(violation, `seed ${seed}`).toBeUndefined();
    for (const kind of kinds) totals[kind] += counts[kind];
  }
  for (const kind of kinds) expect(totals[kind], kind).toBeGreaterThan(SEEDS);
});

test.for(CANARIES)("the planted bug of %s is caught", async ([, player, check, tamper]) => {
  for (let seed = 1; seed <= 100; seed++) {
    if ((await runGraphSeed(player, seed, { tamper })).violation?.check === check) return;
  }
  expect.fail("no seed caught it");
});
