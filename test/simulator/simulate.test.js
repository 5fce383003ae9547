import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { runSeed } from "./run.mjs";

function simulate(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["test/simulator/main.mjs", ...args], {
    encoding: "utf8",
  });
  const last = stdout.trim().split("\n").at(-1);
  const counts = Object.fromEntries([...last.matchAll(/(\S+)=(\d+)/g)].map(([, kind, count]) => [kind, Number(count)]));
  return { status, text: stdout + stderr, counts };
}

test("a range in two parts is the same range", () => {
  const [whole, ...parts] = [
    ["--from", "7", "--seeds", "2"],
    ["--seed", "7"],
    ["--from", "8", "--seeds", "1"],
  ].map((args) => simulate(...args).counts);
  expect(Object.keys(whole)).toEqual(expect.arrayContaining(["lost", "partitions", "crashes", "forged-packets"]));
  for (const kind of Object.keys(whole)) expect(parts[0][kind] + parts[1][kind], kind).toBe(whole[kind]);
});

test("a seed gives the same run each time, with a trace or without", async () => {
  const traces = [[], []];
  const results = [await runSeed(3)];
  for (const lines of traces) results.push(await runSeed(3, { trace: (line) => lines.push(line) }));
  expect(traces[0].length).toBeGreaterThan(1000);
  // Provisional ids count on through the whole process.
  const [first, second] = traces.map((lines) => lines.map((line) => line.replace(/-0-\d+/g, "-0-n")));
  expect(second.find((line, i) => line !== first[i])).toBeUndefined();
  expect(second.length).toBe(first.length);
  expect(results[1]).toEqual(results[0]);
});

test("a violation ends the run with a seed that replays it", () => {
  const run = simulate("--canary", "late-hit-lost");
  const [line, seed] = run.text.match(/^seed (\d+) fails "gameplay".*$/m);
  const replay = simulate("--canary", "late-hit-lost", "--seed", seed);
  expect([run.status, replay.status]).toEqual([1, 1]);
  expect(replay.text).toContain(line);
});

test.for([
  ["--seeds", "0"],
  ["--seeds", "many"],
  ["--seed", "1.5"],
  ["--canary", "none"],
])("%s %s is refused", (args) => {
  expect(simulate(...args)).toMatchObject({ status: 1, text: expect.stringMatching(/^error: /) });
});
