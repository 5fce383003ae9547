// No weight jumps after late news, and no rest pose shows between two clips.
import { expect, test } from "vitest";
import { localHost, near, ownedRoom } from "./support.js";

/** "bob" watches "hero" from 0.15 s away, with every clip loaded. "hero" loops "idle". */
async function watchedRoom(options) {
  const parts = await ownedRoom(options);
  const bob = parts.room.join("bob", { network: { delay: 0.15 } });
  const seen = bob.show("hero");
  for (const { replica } of [bob, parts.ada]) replica.preload(["idle", "walk", "run", "wave"]);
  parts.hero.play("idle", { loop: true });
  await parts.room.advance(2);
  return { ...parts, bob, seen, from: parts.room.time.now };
}

const framesSince = (screen, from) => screen.frames.filter(({ at }) => at >= from);
const weightOf = ({ layers }, clip) =>
  layers.reduce((sum, layer) => sum + (!clip || layer.clip === clip ? layer.weight : 0), 0);

function expectWhole(screen, from) {
  for (const frame of framesSince(screen, from)) expect(weightOf(frame), `at ${frame.at}`).toEqual(near(1, 2));
}

/** In weight a second. */
function steepest(screen, from, clip) {
  const frames = framesSince(screen, from);
  const slopes = frames.slice(1).map((frame, i) => {
    const before = frames[i];
    return Math.abs(weightOf(frame, clip) - weightOf(before, clip)) / Math.max(frame.at - before.at, 1 / 60);
  });
  return Math.max(...slopes);
}

test.each([0.05, 0.1, 0.6])("a crossfade of %s s that is learned late starts from the screen", async (fadeIn) => {
  const { room, mine, seen, from, bob } = await watchedRoom();
  mine.play("wave", { fadeIn });
  await room.advance(1);
  expectWhole(seen, from);
  expect(steepest(seen, from, "wave")).toBeLessThanOrEqual(2 / Math.min(fadeIn, 0.25));
  expect(seen.layers).toMatchObject([{ clip: "wave", weight: 1, time: near(1, 2) }]);
  expect(bob.replica.metrics().resurrections).toBe(0);
});

test("a cut in the middle of a catch-up still cuts", async () => {
  const { room, hero, seen } = await watchedRoom();
  hero.play("wave", { fadeIn: 0.3 });
  await room.advance(0.1);
  hero.play("run", { loop: true });
  await room.advance(1);
  expect(seen.frames.find((frame) => weightOf(frame, "run") > 0).layers).toMatchObject([{ clip: "run", weight: 1 }]);
});

test("a play that is dated back into a finished crossfade keeps the authority's weights whole", async () => {
  const { room, hero, mine } = await watchedRoom({ network: { delay: 0.2 } });
  mine.play("walk", { loop: true, fadeIn: 0.2 });
  await room.advance(0.07);
  mine.play("wave", { fadeIn: 0.5 });
  await room.advance(0.3);
  expect(weightOf({ layers: hero.layersAt() })).toEqual(near(1));
});

test("a refused change of weight gives way gradually", async () => {
  const { room, mine, screen } = await watchedRoom({ authorize: () => false });
  mine.track("base").setWeight(0.1);
  await room.advance(0.05);
  const from = room.time.now;
  await room.advance(1);
  expect(steepest(screen, from, "idle")).toBeLessThanOrEqual(2 / 0.1);
  expect(screen.layers).toMatchObject([{ weight: 1 }]);
});

test.each([
  ["the same track", {}],
  ["another track", { track: "legs" }],
])("the next clip, on %s, crossfades from the last frame", async (_, options) => {
  const { room, mine, screen, seen, from } = await watchedRoom();
  mine.play("run").finished.then(() => mine.play("walk", { loop: true, fadeIn: 0.2, ...options }));
  await room.advance(2);
  for (const each of [screen, seen]) {
    expectWhole(each, from);
    expect(each.layers).toMatchObject([{ clip: "walk" }]);
  }
});

test("a last frame keeps its weight beneath a higher priority, which covers it by its own", async () => {
  const { host, at, replica } = localHost();
  let layers;
  await replica.preload(["run", "walk"]);
  host.attach({ key: 1, present: (given) => (layers = given.map(({ content, weight }) => [content.name, weight])) });
  replica.on("ended", () => host.play("walk", { track: "top", priority: 1, fadeIn: 0.2 }));
  host.play("run");
  for (const time of [0.4, 0.5, 0.6]) at(time);
  expect(layers).toEqual([
    ["run", 1],
    ["walk", near(0.5)],
  ]);
  at(0.8);
  expect(layers).toEqual([["walk", 1]]);
});

test("a masked clip leaves no last frame", async () => {
  const { room, hero, seen } = await watchedRoom();
  hero.track("base").stop();
  hero.play("run", { track: "arms", mask: { include: ["spine"] } });
  await room.advance(0.6);
  expect(seen.layers).toEqual([]);
});
