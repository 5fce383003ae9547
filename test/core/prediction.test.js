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

test("a gameplay marker fires once, whatever is sought or reversed", async () => {
  const { room, hero, ada } = await ownedRoom();
  const cast = hero.play("cast", { hold: true });
  await room.advance(0.8);
  cast.seek(0.1);
  await room.advance(1);
  cast.setSpeed(-1);
  await room.advance(2);
  expect(room.events.of("marker")).toMatchObject([{ name: "launch", authoritative: true }]);
  expect(ada.events.of("marker")[0]).toMatchObject({ id: room.events.of("marker")[0].id, authoritative: false });
});

test("a claim counts once on a line that repeats, and false ones say why", async () => {
  const { room, mine } = await ownedRoom({ network: { delay: 0.1, repeat: 0.8, reorder: 0.1 } });
  const slash = mine.play("slash");
  const early = slash.claim("hit");
  await room.advance(0.4);
  const claims = [early, slash.claim("hit", { target: "wolf" }), slash.claim("hit"), slash.claim("chain")];
  await room.advance(2);
  const outcomes = (await Promise.all(claims)).map(({ reason }) => reason);
  expect(outcomes).toEqual(["outside-window", undefined, "duplicate", "unknown-marker"]);
  expect(room.events.of("claim")).toMatchObject([{ client: "ada", payload: { target: "wolf" } }]);
});

test("the authority knows what was playing a moment ago", async () => {
  const { room, hero } = await ownedRoom();
  hero.play("wave");
  await room.advance(0.5);
  hero.play("idle");
  await room.advance(0.5);
  const now = room.authority.now();
  expect(hero.layersAt(now - 0.75)).toMatchObject([{ content: { name: "wave" }, time: near(0.25) }]);
  expect(() => hero.layersAt(now - 2)).toThrow(/history/);
});

test("honest claims get through on a line that loses one packet in ten", async () => {
  const { room, hero, mine } = await ownedRoom({ network: { delay: 0.2, jitter: 0.03, loss: 0.1 } });
  hero.play("slash", { loop: true });
  await room.advance(1.4);
  room.time.every(1, () => mine.track("base").claim("hit"));
  await room.advance(100.9);
  expect(room.events.of("claim")).toHaveLength(100);
});
