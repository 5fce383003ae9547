import { explain } from "playhead";
import { census } from "playhead/testing";
import { expect, test } from "vitest";
import { largestRewind, near, ownedRoom, refusal } from "./support.js";
import { frames, watched } from "./watched-room.js";

async function delayedRoom(viewDelay = 0.3) {
  const parts = await ownedRoom();
  const bob = parts.room.join("bob", { viewDelay });
  const seen = bob.show("hero");
  await parts.room.advance(3);
  return { ...parts, bob, seen, theirs: bob.replica.host("hero") };
}

test.each([
  ["a stop with no fade", (hero) => hero.track("base").stop()],
  ["a change of weight with no fade", (hero) => hero.track("base").setWeight(0.2)],
  ["a play with no fade", (hero) => hero.play("wave")],
  ["a pause of the host", (hero) => hero.pause()],
])("%s shows at its own instant, and not at its tick's", async (_, give) => {
  const { room, hero, theirs } = await delayedRoom();
  hero.play("idle", { loop: true });
  await room.advance(1);
  const describe = (layers) => layers.map(({ playback, time, weight }) => [playback.clip.name, time, weight]);
  const frames = [];
  theirs.attach({
    key: 2,
    present: (layers) => frames.push([describe(layers), describe(hero.layersAt(theirs.viewTime()))]),
  });
  await room.advance(0.007);
  give(hero);
  await room.advance(0.6);
  expect(frames.length).toBeGreaterThan(30);
  for (const [shown, truth] of frames)
    expect(shown).toEqual(truth.map(([name, ...numbers]) => [name, ...numbers.map((n) => near(n, 3))]));
});

test("the replica's delay can be changed, and the picture never turns back", async () => {
  const { room, hero, bob, seen, theirs } = await delayedRoom(0);
  hero.play("idle", { loop: true });
  for (const delay of [1, 0.2, 0]) {
    bob.replica.setViewDelay(delay);
    await room.advance(3);
    expect(room.authority.now() - theirs.viewTime()).toEqual(near(delay, 2));
  }
  expect(largestRewind(seen, "idle")).toBe(0);
});

test("a new owner's play shows at once while its view still lags, and is not rewound", async () => {
  const { room, hero, bob, seen, theirs } = await delayedRoom(0.8);
  hero.play("idle", { loop: true });
  await room.advance(2);
  hero.setOwner("bob");
  await room.advance(0.3);
  const wave = theirs.play("wave", { hold: true });
  await room.advance(0.05);
  expect(seen.layers).toMatchObject([{ clip: "wave" }]);
  await room.advance(4);
  expect([await wave.confirmed, wave.id, largestRewind(seen, "wave")]).toEqual([
    { ok: true },
    hero.track("base").id,
    0,
  ]);
  expect(bob.events.of("playAccepted")).toHaveLength(2);
});

test("a hidden tab holds no more news than its delay", async () => {
  const { room, hero, bob, theirs } = await delayedRoom(0.5);
  bob.frozen = true;
  for (let i = 0; i < 300; i++) {
    hero.play(i % 2 ? "walk" : "wave", { loop: true, fadeIn: 0.1 });
    await room.advance(0.1);
  }
  expect(census(bob.replica).delayedChanges).toBeLessThan(40);
  bob.frozen = false;
  await room.advance(1);
  expect(theirs.track("base").id).toBe(hero.track("base").id);
});

test("explain says how far in the past a host is shown", async () => {
  const { room, hero, theirs } = await delayedRoom();
  hero.play("idle", { loop: true });
  await room.advance(1);
  expect(explain(theirs)[0].sentence).toBe("`idle` is playing, 300 ms in the past");
});

test.each([-1, 1.5, Number.NaN, "0.1"])("a delay of %s is refused by name", async (delay) => {
  const { bob, theirs } = await delayedRoom();
  for (const target of [bob.replica, theirs, bob.replica.spawn("local")]) {
    expect(() => target.setViewDelay(delay)).toThrow(refusal("bad-argument", /viewDelay/));
  }
});

test("a new owner's play keeps its handle when its answer is older than the view that still lags", async () => {
  const { room, hero, bob, seen } = await watched({ viewDelay: 1, network: { delay: 0.4 } });
  hero.setOwner("bob");
  await room.time.advance(0.5);
  const waves = [];
  await frames(room, 20, () => waves.push(seen.play("wave", { loop: true })), 10);
  await room.time.advance(3);
  const accepted = bob.events.of("playAccepted").filter(({ playback }) => playback.clip.name === "wave");
  expect(accepted.length).toBe(waves.length);
  expect(bob.events.of("stopped")).toEqual([]);
});

test("after a crash, a play that it took back is never shown beside the one that the save had", async () => {
  const { room, hero, bob, screen } = await watched({ viewDelay: 0.5 });
  const saved = room.authority.save();
  await room.time.advance(1);
  hero.play("walk", { loop: true, fadeIn: 0.3 });
  await room.time.advance(1);
  room.restart(saved);
  room.authority.host("hero").play("wave", { loop: true, fadeIn: 0.1 });
  await room.time.advance(1.2);
  bob.connect();
  await room.time.advance(2);
  for (const { layers } of screen.frames)
    expect(layers.reduce((sum, { weight }) => sum + weight, 0)).toEqual(near(1, 3));
  expect(screen.layers.map(({ clip }) => clip)).toEqual(["wave"]);
});

test("a rejoin does not bring up a playback that was over before the first join", async () => {
  const { room, hero } = await ownedRoom();
  hero.play("idle", { loop: true });
  hero.play("wave", { track: "arms" });
  await room.advance(3);
  const bob = room.join("bob", { viewDelay: 0.3 });
  const accepted = [];
  bob.replica.on("playAccepted", ({ playback }) => accepted.push(playback.clip.name));
  await room.advance(30);
  bob.disconnect();
  hero.track("base").setSpeed(2);
  await room.advance(0.5);
  bob.connect();
  await room.advance(2);
  expect(accepted).toEqual(["idle"]);
});
