import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { makeCatalog } from "./support.js";
import { watched } from "./watched-room.js";

/** The largest change of one clip's weight between two frames. */
function largestJump(screen, name, since) {
  const frames = screen.frames.filter(({ at }) => at >= since);
  const weights = frames.map(({ layers }) => layers.find(({ clip }) => clip === name)?.weight ?? 0);
  return Math.max(...weights.slice(1).map((weight, i) => Math.abs(weight - weights[i])));
}

test("a clip that fades in does not take the weight of a predecessor that is still loading at once", async () => {
  const room = new TestRoom({ catalog: makeCatalog() });
  const hero = room.authority.spawn("hero");
  hero.play("idle", { loop: true });
  await room.advance(1);
  hero.play("walk", { loop: true, fadeIn: 1.5 });
  await room.advance(0.2);
  const bo = room.join("bo", { loadDelay: Infinity, lateFadeIn: 0.25 });
  const screen = bo.show("hero");
  await room.advance(0.4);
  const since = room.time.now;
  bo.loader.finish("walk");
  await room.advance(0.5);
  expect(largestJump(screen, "walk", since)).toBeLessThan(8 / 60);
});

test.for([0.4, 0.6, 0.8])(
  "under a view delay, a fade whose news comes %s s late, after its end, is shown whole",
  async (gap) => {
    const room = new TestRoom({ catalog: makeCatalog() });
    const hero = room.authority.spawn("hero");
    const bo = room.join("bo", { viewDelay: 1, network: { delay: 0.02 } });
    const screen = bo.show("hero");
    bo.replica.preload(["walk"]);
    hero.play("idle", { loop: true });
    await room.advance(3);
    const since = room.time.now;
    bo.network.down.set({ partitioned: true });
    hero.play("walk", { loop: true, fadeIn: 0.3 });
    await room.advance(gap);
    bo.network.down.set({ partitioned: false });
    await room.advance(2);
    expect(largestJump(screen, "idle", since)).toBeLessThan(0.07);
  },
);

test("a fade that began during a reconnect starts from the weights on screen", async () => {
  const room = new TestRoom({ catalog: makeCatalog() });
  const hero = room.authority.spawn("hero");
  const bo = room.join("bo");
  const screen = bo.show("hero");
  bo.replica.preload(["walk"]);
  hero.play("idle", { loop: true });
  await room.advance(3);
  const since = room.time.now;
  bo.disconnect();
  hero.play("walk", { track: "arms", loop: true, fadeIn: 0.3 });
  await room.advance(0.1);
  bo.connect();
  await room.advance(1);
  expect(largestJump(screen, "walk", since)).toBeLessThan(8 / 60);
});

test("a clip that handed over to one which has expired fades out, and is not cut after a wait", async () => {
  const { room, hero, bob, screen } = await watched();
  bob.network.down.set({ partitioned: true });
  hero.track("base").seek(3.9);
  hero.queue("wave", { fadeIn: 0.3, loop: true, lateBind: "expireIfMissed", missedAfter: 0.1 });
  await room.time.advance(0.8);
  bob.network.down.set({ partitioned: false });
  await room.time.advance(3);
  const weights = screen.frames.map(({ layers }) => layers[0]?.weight ?? 0);
  expect([weights[0], weights.at(-1)]).toEqual([1, 0]);
  expect(Math.max(...weights.slice(1).map((weight, i) => weights[i] - weight))).toBeLessThan(0.15);
});

test("a clip that is still on screen after its fade does not step back when a second stop revives it", async () => {
  const { room, hero, screen } = await watched({ network: { delay: 0.25 } });
  const idle = hero.track("base");
  idle.seek(0);
  await room.time.advance(1);
  screen.frames.length = 0;
  idle.stop(0.2);
  await room.time.advance(0.19);
  idle.stop(1);
  await room.time.advance(1.5);
  const times = screen.history("idle").map(({ time }) => time);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test("a fade-in from nothing goes back to where a pause stopped it, though it was over when the news came", async () => {
  const { room, hero, bob, screen } = await watched();
  hero.track("base").stop();
  await room.advance(1);
  const walk = hero.play("walk", { loop: true, fadeIn: 0.5 });
  await room.advance(0.2);
  bob.network.set({ partitioned: true });
  hero.pause();
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "walk", weight: 1 }]);
  bob.network.set({ partitioned: false });
  await room.advance(3);
  expect(walk.weight).toBeLessThan(0.6);
  expect(screen.layers).toMatchObject([{ clip: "walk", weight: expect.closeTo(walk.weight, 2) }]);
});

test("a replay fades out when news comes that its play was cancelled before it began", async () => {
  const { room, hero, bob, screen } = await watched();
  bob.network.set({ delay: 0.6 });
  const options = { track: "arms", delay: 0.3, fadeOut: 0.3, lateBind: "replayOnce", missedAfter: 0.05 };
  const wave = hero.play("wave", options);
  await room.time.advance(0.25);
  wave.stop();
  await room.advance(0.45);
  expect(screen.layers).toContainEqual(expect.objectContaining({ clip: "wave", weight: 1 }));
  const since = room.time.now;
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "idle" }]);
  expect(largestJump(screen, "wave", since)).toBeLessThan(0.1);
});
