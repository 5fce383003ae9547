import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { largestRewind, makeCatalog, near, ownedRoom } from "./support.js";

test("owner and authority agree with no correction, and the handle takes the authority's id", async () => {
  const { room, hero, mine, ada, screen } = await ownedRoom({ network: { delay: 0.1 } });
  const wave = mine.play("wave");
  await room.advance(0.02);
  expect(screen.layers).toMatchObject([{ clip: "wave", time: near(0.02, 3) }]);
  await room.advance(0.98);
  expect(await wave.confirmed).toEqual({ ok: true });
  expect(hero.track("base")).toMatchObject({ id: wave.id, time: near(1, 3) });
  expect([mine.track("base") === wave, ada.events.of("playAccepted").length]).toEqual([true, 1]);
});

test.each([{}, { delay: 0.3 }, { delay: 0.6 }, { fadeIn: 1 }])(
  "on a line too slow to backdate, the answer to a play with %o never moves the picture back",
  async (options) => {
    const { room, hero, mine, screen } = await ownedRoom({ network: { delay: 0.7 } });
    mine.play("idle", { loop: true, ...options });
    await room.advance(4);
    expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
    expect(screen.layers[0].time).toBeCloseTo(hero.track("base").time, 2);
  },
);

test("a play from before the first clock estimate runs from when it was given", async () => {
  const room = new TestRoom({ catalog: makeCatalog() });
  room.authority.spawn("hero", { owner: "ada" });
  const ada = room.join("ada", { connect: false });
  const saved = room.authority.save();
  // So that the replica's clock is far ahead of the authority's.
  await room.advance(50);
  room.restart(saved);
  await room.advance(1);
  ada.connect();
  const screen = ada.show("hero");
  const idle = ada.replica.host("hero").play("idle");
  await room.advance(0.3);
  expect(screen.layers[0].time).toBeGreaterThan(0.2);
  await room.advance(1);
  expect(await idle.confirmed).toEqual({ ok: true });
});

test("a loop comes back when the queue that it handed over to is refused", async () => {
  const authorize = ({ command }) => command !== "queue";
  const { room, mine, screen } = await ownedRoom({ network: { delay: 0.6 }, authorize });
  mine.play("run", { loop: true });
  mine.queue("wave");
  await room.advance(4);
  expect(screen.layers).toMatchObject([{ clip: "run", weight: 1 }]);
});

test("a refused play says why, and the track is the authority's again", async () => {
  const { room, hero, mine, ada, screen } = await ownedRoom({ authorize: () => ({ deny: "no mana" }) });
  hero.play("idle", { loop: true });
  await room.advance(1);
  const cast = mine.play("cast");
  await room.advance(1);
  expect([await cast.confirmed, await cast.finished]).toEqual([
    { ok: false, reason: "denied", detail: "no mana" },
    "rejected",
  ]);
  expect(screen.layers).toMatchObject([{ clip: "idle", time: near(2, 2), weight: 1 }]);
  expect(ada.events.of("superseded")).toEqual([]);
});

test.each([
  ["faster", (mine) => mine.play("cast", { speed: 2 }), /"speed"/],
  ["from its hit", (mine) => mine.play("cast", { from: 0.5 }), /"seek"/],
  ["in a loop", (mine) => mine.play("cast", { loop: true }), /"loop"/],
  ["locked", (mine) => mine.play("cast", { locked: true }), /lock/],
  ["beside another", (mine) => mine.play("slash") && mine.play("cast", { track: "arms" }), /plays on track/],
])("a client cannot play a guarded clip %s", async (_, play, words) => {
  const { room, mine } = await ownedRoom();
  const { confirmed } = play(mine);
  await room.advance(2);
  expect(await confirmed).toMatchObject({ reason: "denied", detail: expect.stringMatching(words) });
  expect(room.events.of("marker")).toEqual([]);
});

test.each([
  ["queued", (mine) => [mine.play("run"), mine.queue("idle")]],
  ["queued with a crossfade", (mine) => [mine.play("run"), mine.queue("idle", { fadeIn: 0.4 })]],
  ["delayed", (mine) => [mine.play("walk", { loop: true }), mine.play("idle", { delay: 0.7 })]],
])("a %s playback that has begun goes on when a late answer moves its start", async (_, play) => {
  const { room, mine, screen } = await ownedRoom({ network: { delay: 0.4 } });
  await Promise.all([mine.play("idle", { local: true, track: "warm", weight: 0, loop: true }), room.advance(0.1)]);
  play(mine);
  await room.advance(0.1);
  screen.frames.length = 0;
  await room.advance(3);
  const weightOf = (layers, name) =>
    layers.reduce((sum, { track, clip, weight }) => sum + (track === "base" && (name ?? clip) === clip) * weight, 0);
  const shares = screen.frames.map(({ layers }) => weightOf(layers, "idle") / weightOf(layers));
  expect(shares.every((share, i) => share >= (shares[i - 1] ?? 0) - 1e-6)).toBe(true);
  expect(Math.min(...screen.frames.map(({ layers }) => weightOf(layers)))).toBeGreaterThan(0.99);
});

test("a late answer does not take a fade-out back", async () => {
  const { room, mine, screen } = await ownedRoom({ network: { delay: 0.5 } });
  mine.play("run", { fadeOut: 1 });
  await room.advance(4);
  const weights = screen.history("run").map(({ weight }) => weight);
  expect(weights).toEqual(weights.toSorted((a, b) => b - a));
  expect(weights.at(-1)).toBeLessThan(0.02);
});

test("a guarded clip that holds cannot be set going beside another, nor a guarded blend started elsewhere", async () => {
  const { room, mine, ada } = await ownedRoom();
  room.catalog.publish({ ...room.catalog.get("cast"), version: "2", clientMay: ["seek"] });
  const points = ["cast", "run"].map((clip, i) => ({ clip, at: [i] }));
  room.catalog.publishBlend({ name: "casts", points });
  await room.advance(1);
  const { confirmed } = mine.play("casts", { blend: [1] });
  const held = mine.play("cast", { hold: true });
  await room.advance(2);
  mine.play("slash", { track: "arms" });
  held.seek(0);
  await room.advance(1);
  expect([(await confirmed).reason, ada.events.of("error")]).toMatchObject(["denied", [{ code: "denied" }]]);
});

test("a late answer lets no rest pose into a crossfade", async () => {
  const { room, hero, mine, screen } = await ownedRoom({ network: { delay: 0.5 } });
  hero.play("idle", { loop: true });
  hero.play("wave", { track: "warm", weight: 0, loop: true });
  await room.advance(1);
  screen.frames.length = 0;
  mine.play("wave", { loop: true, fadeIn: 1.5 });
  await room.advance(4);
  for (const { layers } of screen.frames) expect(layers.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1, 2);
  expect(screen.layers.at(-1).time).toBeCloseTo(hero.track("base").time, 2);
});

test("a command from before a restart is not predicted on the playback that now has its epoch", async () => {
  const { room, hero, mine, ada } = await ownedRoom({ network: { delay: 0.3 } });
  hero.play("idle");
  await room.advance(1);
  room.restart();
  mine.track("base").seek(3);
  room.authority.spawn("hero").play("idle");
  ada.connect();
  await room.advance(0.9);
  expect(mine.track("base").time).toBeCloseTo(0.9, 1);
});

test("commands on a local play do nothing once its host has left", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  const wave = mine.play("wave", { local: true, loop: true });
  await room.advance(0.5);
  hero.destroy();
  await room.advance(0.5);
  wave.seek(1);
  wave.stop(0.1);
  await room.advance(0.5);
  expect(await wave.finished).toBe("destroyed");
  expect(["playAccepted", "stopped"].map((type) => ada.events.of(type).length)).toEqual([1, 0]);
});

test("one target weight that is set on every frame soon sends nothing more", async () => {
  const { room, mine } = await ownedRoom({ client: { frameRate: 144 } });
  const idle = mine.play("idle", { loop: true });
  room.time.every(1 / 144, () => idle.setWeight(0, 0.2));
  await room.advance(20);
  expect(room.authority.metrics().refusals).toEqual({});
  expect(idle.weight).toBe(0);
});

test("a loop that handed over to a predicted queue stays gone when the answer gives it another cycle", async () => {
  const { room, hero, mine, screen } = await ownedRoom({ network: { delay: 0.45 } });
  hero.play("walk", { loop: true });
  await room.advance(1.9);
  mine.queue("idle", { loop: true });
  await room.advance(0.2);
  const handedOver = screen.frames.length;
  await room.advance(3);
  expect(new Set(screen.frames.slice(handedOver).map(({ layers }) => layers.map(({ clip }) => clip).join()))).toEqual(
    new Set(["idle"]),
  );
});
