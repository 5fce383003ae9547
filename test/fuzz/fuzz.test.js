import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { TARGET_NAMES } from "./plan.mjs";
import { Watchdog } from "./watchdog.mjs";

const fuzz = (...args) => spawnSync(process.execPath, ["test/fuzz/main.mjs", ...args], { encoding: "utf8" });
const lastLine = ({ stdout }) => stdout.trim().split("\n").at(-1);

test("a short run is clean and the same each time, and every target both accepts and refuses", () => {
  const inputs = String(TARGET_NAMES.length * 200);
  const run = fuzz("--inputs", inputs);
  expect(run.status, run.stdout + run.stderr).toBe(0);
  for (const name of TARGET_NAMES) expect(lastLine(run)).toMatch(new RegExp(` ${name}=(?!0/|200/)\\d+/200`));
  expect(lastLine(fuzz("--inputs", inputs))).toBe(lastLine(run));
});

test.for([
  ["packets-down", 270],
  ["packets-down", 297],
  ["packets-down", 950],
  ["saves", 1202],
])("%s seed %i, which once had a finding, is clean", ([target, seed]) => {
  const run = fuzz("--target", target, "--seed", String(seed), "--inputs", "200");
  expect(run.status, run.stdout).toBe(0);
});

test.for([
  ["throws", /TypeError/],
  ["allocates", /bytes were allocated/],
  ["fillsHeap", /bytes of heap/],
  ["hidesOverflow", /call stack/],
  ["hangs", /it hangs/],
  ["fetches", /made it fetch/],
])("a parser that %s is found", async ([target, finding]) => {
  const watchdog = new Watchdog(new URL("faulty-targets.js", import.meta.url), target === "hangs" ? 2 : 10);
  onTestFinished(() => watchdog.close());
  expect((await watchdog.run({ target, seed: 1, inputs: 200 })).finding).toMatch(finding);
});
