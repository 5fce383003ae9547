import { expect, test } from "vitest";
import { ownedRoom } from "./support.js";

const sumOf = ({ layers }) => layers.reduce((sum, { weight }) => sum + weight, 0);

test.for([
  [0.1, 0, 0.15],
  [0.4, 0, 0.15],
  [0.4, 1.5, 0.35],
])(
  "on a line of %s s, the answers to a fade of %s s and to one that interrupts it keep the sum",
  async ([delay, fadeIn, gap]) => {
    const { room, hero, ada, mine, screen } = await ownedRoom({ network: { delay }, client: { frameRate: 30 } });
    hero.play("idle", { loop: true });
    ada.replica.preload(["walk", "run"]);
    await room.advance(2.2);
    const since = room.time.now;
    mine.play("walk", { loop: true, fadeIn });
    await room.time.advance(gap);
    mine.play("run", { loop: true, fadeIn: 1.5 });
    await room.advance(4);
    const sums = screen.frames.filter(({ at }) => at > since).map(sumOf);
    expect(Math.max(...sums.map((sum) => Math.abs(sum - 1)))).toBeLessThan(0.01);
  },
);

test("an owner that once had a view delay keeps its handle when its play is answered", async () => {
  const { room, hero, ada, mine } = await ownedRoom({
    network: { delay: 0.1 },
    client: { viewDelay: 1, frameRate: 10 },
  });
  hero.setOwner(undefined);
  await room.advance(4);
  hero.setOwner("ada");
  await room.advance(4);
  mine.play("idle", { loop: true, fadeIn: 0.3 });
  await room.time.advance(0.017);
  ada.network.up.set({ delay: 0.25 });
  mine.play("walk", { hold: true });
  await room.advance(4);
  expect(ada.events.of("playAccepted").map(({ playback }) => playback.clip.name)).toEqual(["idle", "walk"]);
});

test("a refusal that comes while frozen layers fade out gives way gradually", async () => {
  const client = { lateFadeIn: 0.25 };
  const { room, hero, ada, mine, screen } = await ownedRoom({
    network: { delay: 0.05 },
    client,
    authorize: () => false,
  });
  hero.play("idle", { loop: true });
  await room.advance(2);
  ada.loader.delay = Infinity;
  ada.network.up.set({ delay: 0.4 });
  const since = room.time.now;
  mine.play("pose", { fadeIn: 0.3, fadeOut: 0.3 });
  await room.advance(2);
  const sums = screen.frames.filter(({ at }) => at > since).map(sumOf);
  expect(Math.max(...sums.slice(1).map((sum, i) => Math.abs(sum - sums[i])))).toBeLessThan(8 / 60);
});

test("two plays that are dated back into a finished crossfade take its weight over once", async () => {
  const { room, hero, mine } = await ownedRoom({ network: { delay: 0.15 } });
  hero.play("idle", { loop: true });
  await room.advance(1);
  mine.play("walk", { loop: true, fadeIn: 0.3 });
  await room.time.advance(0.25);
  mine.play("run", { loop: true, fadeIn: 1.5 });
  mine.play("wave", { loop: true, fadeIn: 1.5 });
  await room.advance(0.4);
  expect(hero.track("base").clip.name).toBe("wave");
  expect(sumOf({ layers: hero.layersAt() })).toBeCloseTo(1, 3);
});

test("a frozen stand-in does not rise again at an answer that comes after the new clip is over", async () => {
  const { room, ada, mine, screen } = await ownedRoom({ network: { delay: 0.4 } });
  await ada.replica.preload(["idle", "run"]);
  mine.play("idle", { loop: true, weight: 0.5 });
  await room.advance(2);
  ada.network.up.set({ delay: 0.7 });
  ada.loader.delay = 0.1;
  mine.play("walk", { loop: true, weight: 0.5 });
  await room.time.advance(0.05);
  mine.play("run", { weight: 0.5, fadeIn: 1.5, fadeOut: 0.1 });
  const since = room.time.now;
  await room.advance(3);
  const weights = screen.history("idle").flatMap(({ at, weight }) => (at > since ? weight : []));
  expect(weights.length).toBeGreaterThan(60);
  expect(Math.max(...weights.slice(1).map((weight, i) => weight - weights[i]))).toBeLessThan(1e-6);
});
