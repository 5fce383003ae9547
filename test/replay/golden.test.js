// Users' recordings must open for ever. So this file is never rewritten: a new format gets a new one beside it.
import { readFileSync } from "node:fs";
import { Authority, Catalog } from "playhead";
import { openRecording, record } from "playhead/recording";
import { expect, test } from "vitest";

const golden = readFileSync(new URL("golden/v1.playhead", import.meta.url));

/** What the golden file holds. */
function recordRoom() {
  const catalog = new Catalog([
    { name: "walk", version: "1", duration: 1 },
    { name: "run", version: "1", duration: 0.5 },
    { name: "épée", version: "2", duration: 2, markers: [{ name: "hit", time: 0.5, kind: "gameplay" }] },
  ]);
  const points = ["walk", "run"].map((clip, x) => ({ clip, at: [x] }));
  catalog.publishBlend({ name: "move", points });
  const arms = { track: "arms", priority: 1, mask: { include: ["spine"] }, fadeIn: 1, speed: 0.5 };
  const seconds = [
    (room) => room.spawn("hero").play("walk", { loop: true }),
    (room) => room.host("hero").play("épée", arms),
    (room) => room.spawn("wolf").play("move", { loop: true, blend: [0.25] }),
    (room) => room.host("hero").track("base").stop(1),
    (room) => room.host("wolf").destroy(),
  ];
  let now = 100;
  const authority = new Authority({ catalog, nowSeconds: () => now });
  const chunks = [];
  const recorder = record(authority, (chunk) => chunks.push(chunk));
  for (const act of seconds) {
    act(authority);
    authority.update();
    now++;
  }
  recorder.stop();
  return Buffer.concat(chunks);
}

test.each([
  ["format 1", golden],
  ["an ArrayBuffer, as a download gives,", new Uint8Array(golden).buffer],
  ["what is written now", recordRoom()],
])("%s is read", (_, bytes) => {
  const recording = openRecording(bytes);
  const shown = (host, at) =>
    recording
      .layersAt(host, at)
      .map(({ content, time, weight, state }) => `${content.name} ${time.toFixed(3)} ${weight.toFixed(2)} ${state}`);
  expect([recording.duration, recording.truncated]).toEqual([5, false]);
  expect([1, 3, 5].map((time) => recording.hosts(time))).toEqual([["hero"], ["hero", "wolf"], ["hero"]]);
  expect(shown("hero", 1.25)).toEqual(["walk 0.250 1.00 playing", "épée 0.125 0.25 playing"]);
  expect(shown("hero", 3.75)).toEqual(["walk 0.750 0.25 stopping", "épée 1.375 1.00 playing"]);
  expect(shown("wolf", 2.35)).toEqual(["walk 0.400 0.75 playing", "run 0.200 0.25 playing"]);
  expect(recording.layersAt("hero", 2)[1]).toMatchObject({
    track: "arms",
    priority: 1,
    mask: { include: ["spine"] },
    content: { version: "2", markers: [{ name: "hit", time: 0.5, kind: "gameplay" }] },
  });
});

test("a file cut at any byte plays up to the cut", () => {
  let longest = 0;
  for (let length = 4; length < golden.length; length++) {
    const { duration } = openRecording(golden.subarray(0, length));
    expect(duration).toBeGreaterThanOrEqual(longest);
    longest = duration;
  }
  expect(longest).toBe(4);
});

test("a path or a misspelt option is refused as such, and the file is not blamed", () => {
  expect(() => openRecording("room.playhead")).toThrow(/must be a file's bytes, but is "room.playhead"/);
  expect(() => openRecording(golden, { limit: {} })).toThrow(/no option "limit".*"limits"/);
});
