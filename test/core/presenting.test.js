import { census } from "playhead/testing";
import { expect, test } from "vitest";
import { largestRewind, localHost, near, ownedRoom } from "./support.js";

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

test("a replay that is fading out is gone by the end of a newer play's fade-in", async () => {
  const { room, hero, ada, screen } = await slowRoom();
  hero.play("idle", { track: "other" }).stop(4);
  hero.play("run", { lateBind: "replayOnce", fadeOut: 3 });
  await room.advance(1);
  ada.loader.finish();
  await room.advance(0.7);
  const onBase = () => screen.layers.filter(({ track }) => track === "base").map(({ clip }) => clip);
  expect(onBase()).toEqual(["run"]);
  hero.play("idle", { fadeIn: 0.2 });
  await room.advance(0.5);
  expect(onBase()).toEqual(["idle"]);
});

test("a playback that only a late pause showed to be playing stays unseen once it is superseded", async () => {
  const { room, hero, ada, screen } = await ownedRoom({ network: { delay: 0.7 }, client: { loadDelay: Infinity } });
  const run = hero.play("run");
  await room.advance(0.1);
  run.pause();
  await room.advance(0.3);
  hero.play("idle", { fadeIn: 5 });
  await room.advance(1);
  ada.loader.finish();
  await room.advance(1);
  expect(screen.layers.map(({ clip }) => clip)).toEqual(["idle"]);
  expect(screen.history("run")).toEqual([]);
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
  expect(census(ada.replica)).toMatchObject({ hosts: 0, residentContent: 0, presentedHosts: 0 });
});

test("the rest pose does not flash behind a clip that never loaded", async () => {
  const { room, hero, ada, screen } = await slowRoom();
  hero.play("idle", { loop: true });
  await room.advance(0.2);
  ada.loader.finish();
  await room.advance(0.2);
  screen.frames.length = 0;
  hero.play("run");
  hero.queue("idle", { fadeIn: 0.3 });
  await room.advance(2);
  const totals = screen.frames.map(({ layers }) => layers.reduce((sum, { weight }) => sum + weight, 0));
  expect(Math.min(...totals)).toBeGreaterThan(0.99);
});

test("a marker that a download skipped has its true age, whatever the speed did since", async () => {
  const { room, hero, ada } = await slowRoom();
  const walk = hero.play("walk");
  await room.advance(0.5);
  walk.setSpeed(0.01);
  await room.advance(0.3);
  ada.loader.finish();
  await room.advance(0.02);
  expect(ada.events.of("marker")).toMatchObject([{ name: "step", late: near(0.56, 1) }]);
});

test.each([
  ["its end", (host) => host.play("walk")],
  ["a delayed play", (host) => [host.play("walk"), host.play("idle", { delay: 0.5 })]],
])("a marker that one long frame passed before %s has its true age, or is dropped", async (_, start) => {
  const { replica, host, at } = localHost();
  const markers = [];
  replica.on("marker", ({ at, late }) => markers.push([at, late]));
  host.attach({ key: 1, present() {} });
  await replica.preload(["walk", "idle"]);
  for (const [from, until] of [
    [0, 1.1],
    [2, 12],
  ]) {
    at(from);
    start(host);
    at(from + 0.01);
    at(until);
  }
  expect(markers).toEqual([[near(0.25), near(0.85)]]);
});

test("a loader's shared result is not unloaded while a newer request waits for it", async () => {
  let finish;
  const download = new Promise((resolve) => (finish = resolve));
  const unloaded = [];
  const { host, at } = localHost({ load: async () => download, unload: (content) => unloaded.push(content) });
  host.play("idle").stop();
  at(0.1);
  host.play("idle");
  finish({});
  await new Promise((resolve) => setTimeout(resolve));
  expect(unloaded).toEqual([]);
});

test("cycle boundaries count when they are shown: in a fade-out, but not while detached", async () => {
  const { room, hero, ada, mine, screen } = await ownedRoom();
  const run = hero.play("run", { loop: true });
  await room.advance(1.25);
  mine.detach();
  await room.advance(1);
  mine.attach(screen);
  await room.advance(0.1);
  run.stop(0.4);
  await room.advance(1);
  expect(ada.events.of("loopPresented").map(({ cycle }) => cycle)).toEqual([1, 2, 5]);
});

test.each([1, -1.7])("a loop at speed %d that nobody listens to is shown where its timeline is", async (speed) => {
  const { host, at } = localHost();
  let shown;
  host.attach({ key: 1, present: ([layer]) => (shown = layer && { cycle: layer.cycle, time: layer.time }) });
  const run = host.play("run", { loop: true, speed });
  await new Promise((resolve) => setTimeout(resolve));
  for (let frame = 0; frame < 400; frame++) {
    at(frame ** 2 / 1000);
    expect(shown).toEqual({ cycle: run.cycle, time: near(run.time) });
  }
});

test("a paused picture is checked against a new skeleton", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.play("idle");
  await room.advance(0.5);
  mine.pause();
  const tailless = ada.show("hero", { check: () => "no tail" });
  await room.advance(0.1);
  expect([tailless.history("idle"), ada.events.of("error")]).toMatchObject([[], [{ code: "incompatible" }]]);
});

test("a preload that waits is rejected when its replica is disposed of", async () => {
  const { replica } = localHost({ load: () => new Promise(() => {}) });
  const preload = replica.preload(["idle"]);
  replica.dispose();
  await expect(preload).rejects.toMatchObject({ code: "destroyed" });
});

const shownOn = (screen) => screen.layers.map(({ clip, time }) => `${clip} ${time.toFixed(1)}`);

test("a replay stands through a pause that is heard of late, and goes on after it", async () => {
  const { room, hero, ada, screen } = await ownedRoom({ client: { loadDelay: Infinity }, network: { delay: 0.3 } });
  hero.play("wave", { lateBind: "replayOnce" });
  await room.advance(3);
  ada.loader.finish();
  await room.advance(0.5);
  room.authority.pause();
  await room.advance(1);
  expect(shownOn(screen)).toEqual(["wave 0.8"]);
  room.authority.resume();
  await room.advance(4);
  expect(screen.history("wave").at(-1).time).toBeGreaterThan(1.9);
  expect(largestRewind(screen, "wave")).toBe(0);
});

test("a replay that waits for its download outlasts a pause of the picture", async () => {
  const { room, hero, ada, mine, screen } = await slowRoom();
  hero.play("wave", { lateBind: "replayOnce" });
  await room.advance(2.5);
  mine.pause();
  await room.advance(0.05);
  mine.resume();
  ada.loader.finish();
  await room.advance(0.8);
  expect(shownOn(screen)).toEqual(["wave 0.8"]);
});

test.for(["replayOnce", "expireIfMissed"])("a paused picture misses nothing that was ready: %s", async (lateBind) => {
  const { room, hero, mine, screen } = await ownedRoom();
  mine.pause();
  hero.play("idle", { lateBind, missedAfter: 0.3 });
  await room.advance(1);
  mine.resume();
  await room.advance(0.2);
  expect(shownOn(screen)).toEqual(["idle 1.2"]);
});

test("a held pose has no end to miss", async () => {
  const { room, hero, screen } = await ownedRoom();
  hero.play("pose", { hold: true, lateBind: "expireIfMissed" });
  await room.advance(1);
  expect(shownOn(screen)).toEqual(["pose 0.0"]);
});
