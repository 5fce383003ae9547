import { census } from "playhead/testing";
import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";

const slowRoom = (client) => ownedRoom({ client: { loadDelay: Infinity, ...client } });

test.each([
  ["phaseAligned", [near(1.5, 1)]],
  ["replayOnce", [near(0.5, 1)]],
  ["expireIfMissed", []],
])("a missed %s playback", async (lateBind, times) => {
  const { room, hero, ada, screen } = await slowRoom();
  hero.play("wave", { lateBind, missedAfter: 0.3 });
  await room.advance(1);
  ada.loader.finish();
  await room.advance(0.5);
  expect(screen.layers.map(({ time }) => time)).toEqual(times);
  expect(ada.replica.metrics().lateBind[lateBind]).toBe(1);
});

test("a download that ends after the stop revives nothing", async () => {
  const { room, hero, ada, screen } = await slowRoom();
  const wave = hero.play("wave", { lateBind: "replayOnce" });
  await room.advance(0.5);
  wave.stop(1);
  await room.advance(0.2);
  ada.loader.finish();
  await room.advance(3);
  expect(screen.history("wave")).toEqual([]);
  expect(ada.loader.loads[0].signal.aborted).toBe(true);
  expect(ada.replica.metrics()).toMatchObject({ staleDrops: 1, resurrections: 0, pending: 0 });
});

test("the last picture stands in while the next clip loads", async () => {
  const { room, hero, ada, screen } = await slowRoom();
  hero.play("idle", { loop: true });
  await room.advance(0.2);
  ada.loader.finish();
  await room.advance(1);
  hero.play("walk", { loop: true });
  await room.advance(0.3);
  const [{ time }] = screen.layers;
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "idle", time, weight: 1 }]);
  ada.loader.finish();
  await room.advance(0.2);
  expect(screen.layers).toMatchObject([{ clip: "walk", weight: 1 }]);
});

test("a failed load is reported by name, and tried again", async () => {
  const { room, hero, ada, screen } = await slowRoom();
  hero.play("idle", { loop: true });
  await room.advance(0.2);
  ada.loader.delay = 0;
  ada.loader.fail("idle", new Error("404"));
  await room.advance(1);
  expect(ada.events.of("error")).toMatchObject([
    { code: "content-failed", message: expect.stringMatching(/idle.*404/) },
  ]);
  expect(screen.layers).toMatchObject([{ clip: "idle", time: near(1.2, 2) }]);
});

test("a mesh swap in a crossfade keeps times and weights, and loads nothing again", async () => {
  const { room, hero, ada } = await ownedRoom();
  hero.play("idle", { loop: true });
  await room.advance(1);
  hero.play("wave", { fadeIn: 2 });
  await room.advance(0.5);
  const armoured = ada.show("hero");
  await room.advance(0);
  expect(armoured.layers).toMatchObject([
    { clip: "idle", time: near(1.5, 2), weight: near(0.75, 2) },
    { clip: "wave", time: near(0.5, 2), weight: near(0.25, 2) },
  ]);
  expect([ada.loader.loads.length, ada.events.of("firstPosePresented").length]).toEqual([2, 2]);
});

test("unused content is evicted least recently used first", async () => {
  const unloaded = [];
  const client = { contentBudget: 2, sizeOf: () => 1, unload: ({ name }) => unloaded.push(name) };
  const { room, hero } = await ownedRoom({ client });
  for (const name of ["idle", "walk", "idle", "wave", "run"]) {
    hero.play(name, { loop: true });
    await room.advance(0.5);
  }
  expect(unloaded).toEqual(["walk", "idle"]);
});

test("a disposed replica keeps no content, and says that only the hosts it had have left", async () => {
  const { room, hero, ada } = await ownedRoom();
  ada.show("never-spawned");
  hero.play("idle", { loop: true });
  await room.advance(1);
  const { finished } = ada.replica.host("hero").track("base");
  ada.replica.dispose();
  await room.advance(1);
  expect(await finished).toBe("destroyed");
  expect(ada.events.of("hostLeft")).toEqual([{ hostId: "hero" }]);
  expect(census(ada.replica)).toMatchObject({ hosts: 0, residentContent: 0, stages: 0 });
});
