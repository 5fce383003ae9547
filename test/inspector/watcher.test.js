import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { Watcher } from "../../src/inspector/watcher.ts";

test("with a view delay it says so, and draws a playback and its marker when the screen shows them", async () => {
  const markers = [{ name: "swish", time: 0.5 }];
  const room = new TestRoom({ catalog: [{ name: "wave", version: "1", duration: 1, markers }] });
  const client = room.join("ada", { viewDelay: 0.4, network: { delay: 0.1 } });
  const { replica } = client;
  const guard = room.authority.spawn("guard");
  room.authority.spawn("hero", { owner: "ada" });
  client.show("guard");
  await room.advance(2);
  const watcher = new Watcher(replica);
  replica.on("marker", (event) => watcher.addMarker(event));
  room.time.every(0.02, () => watcher.sample(replica.hosts()));
  const noteOf = (id) => watcher.histories.get(id).note;

  const playedAt = replica.now();
  guard.play("wave", { fadeIn: 0.2 });
  await room.advance(2);
  expect([noteOf("guard"), noteOf("hero")]).toEqual(["400 ms in the past", "yours"]);
  const { spans, marks } = watcher.histories.get("guard").track("base");
  const [{ samples }] = spans.values();
  expect(samples[0].at - playedAt).toBeCloseTo(0.4, 1);
  expect(samples[0].weight).toBeLessThan(0.15);
  expect(samples.at(-1).at - playedAt).toBeCloseTo(1.4, 1);
  expect(samples.filter(({ look, motion }) => look !== "showing" || motion !== "forwards")).toEqual([]);
  expect(marks.map(({ at }) => at - playedAt)).toEqual([expect.closeTo(0.9, 1)]);

  replica.host("guard").setViewDelay(0);
  await room.advance(0.5);
  expect(Number.parseInt(noteOf("guard"), 10)).toBeCloseTo(200, -2);
  await room.advance(1);
  expect(noteOf("guard")).toBe("");
});
