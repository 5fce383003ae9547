import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CANARIES } from "./canaries.mjs";
import { runSeed } from "./run.mjs";

// `firstSeed` only saves time, for a bug that few seeds show.
test.for(CANARIES)("the check $check catches the planted bug $name", async ({ check, plant, firstSeed = 1 }) => {
  for (let seed = firstSeed; seed < firstSeed + 100; seed++) {
    const { violation } = await runSeed(seed, { plant });
    if (violation?.check !== check) continue;
    expect((await runSeed(seed)).violation, "the same seed without the bug").toBeUndefined();
    return;
  }
  expect.fail("no seed caught it");
});

test("every check has a canary", () => {
  const files = readdirSync(new URL("./checks", import.meta.url)).map((file) => file.replace(".mjs", ""));
  const checks = files.filter((name) => name !== "index" && name !== "trace");
  expect(new Set(CANARIES.map(({ check }) => check))).toEqual(new Set(checks));
});
