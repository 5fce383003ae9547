import { Catalog } from "playhead";
import { census } from "playhead/testing";
import { expect, test } from "vitest";
import { clip, localHost, near, ownedRoom } from "./support.js";

const hit = (time, more) => ({ markers: [{ name: "hit", time, kind: "claim", ...more }] });

/** Two swings whose hits lie at about the same fraction. */
function aimCatalog(kind, high, low) {
  const swing = (name, [duration, time]) => clip(name, duration, { markers: [{ name: "hit", time, kind }] });
  const catalog = new Catalog([swing("high", high), swing("low", low)]);
  const points = ["high", "low"].map((name, i) => ({ clip: name, at: [i] }));
  catalog.publishBlend({ name: "aim", clientMay: ["speed", "loop"], points });
  return catalog;
}

test("backdating every play past its marker lands no more hits than the clip has time for", async () => {
  const catalog = new Catalog([clip("jab", 1, hit(0.2))]);
  const { room, mine } = await ownedRoom({ catalog, network: { delay: 0.15 } });
  for (let i = 0; i < 50; i++) {
    const jab = mine.play("jab");
    mine.predictor.pending.at(-1).givenAt -= 1;
    jab.claim("hit");
    mine.predictor.pending.at(-1).action.time = 0.2;
    await room.advance(0.02);
  }
  await room.advance(2);
  const instants = room.events.of("claim").map(({ at }) => at);
  expect(instants.length).toBeGreaterThan(3);
  expect(Math.min(...instants.slice(1).map((at, i) => at - instants[i]))).toEqual(near(0.2));
});

test("after a hit-stop, a claim's instant still gives the pose at its marker", async () => {
  const { room, hero, ada } = await ownedRoom({ network: { delay: 0.2 } });
  const times = [];
  ada.replica.on("marker", (event) => event.kind === "claim" && event.playback.claim(event));
  room.authority.on("claim", ({ at }) => times.push(hero.layersAt(at)[0].time));
  hero.play("slash");
  await room.advance(0.5);
  hero.pause();
  await room.advance(0.08);
  hero.resume();
  await room.advance(1);
  expect(times).toEqual([near(0.4)]);
});

test("a pause does not keep the claim window open", async () => {
  const { room, mine } = await ownedRoom();
  const slash = mine.play("slash");
  await room.advance(0.45);
  room.authority.pause();
  await room.advance(2);
  const outcome = slash.claim("hit");
  await room.advance(1);
  expect(await outcome).toMatchObject({ reason: "outside-window" });
});

test.each([
  [0.35, { ok: true }],
  [0.58, { reason: "stale" }],
])("a window that was stopped at 0.4 s, claimed at %s s: %o", async (claimedAt, expected) => {
  const catalog = new Catalog([clip("sweep", 1.5, hit(0.2, { duration: 1 }))]);
  const { room, hero, mine } = await ownedRoom({ catalog, network: { delay: 0.2 } });
  const sweep = mine.play("sweep");
  let outcome;
  await room.advance(0.35);
  if (claimedAt < 0.4) outcome = sweep.claim("hit");
  await room.advance(0.05);
  hero.track("base").stop();
  await room.advance(0.18);
  outcome ??= sweep.claim("hit");
  await room.advance(1);
  expect(await outcome).toMatchObject(expected);
});

test("a claim counts though the authority has reversed the swing since", async () => {
  const { room, hero, mine } = await ownedRoom({ network: { delay: 0.15 } });
  const slash = mine.play("slash");
  await room.advance(0.47);
  const outcome = slash.claim("hit");
  await room.advance(0.05);
  hero.track("base").setSpeed(-1);
  await room.advance(2);
  expect(await outcome).toEqual({ ok: true });
});

test("a swing that is cancelled on its hit counts on a line that loses one packet in ten", async () => {
  const { room, ada, mine } = await ownedRoom({ network: { delay: 0.1, jitter: 0.03, loss: 0.1 } });
  const outcomes = [];
  ada.replica.on("marker", (event) => {
    if (event.kind !== "claim") return;
    outcomes.push(event.playback.claim(event));
    mine.play("idle");
  });
  for (let i = 0; i < 60; i++) {
    mine.play("slash");
    await room.advance(1.5);
  }
  await room.advance(3);
  expect(await Promise.all(outcomes)).toEqual(new Array(60).fill({ ok: true }));
  expect(room.events.of("playAccepted")).toHaveLength(120);
});

test.each([
  ["a tick", false],
  ["another client's request", true],
])("a command that waited for a claim runs as soon as %s has settled that", async (_, isBusy) => {
  const { room, hero, ada, mine } = await ownedRoom();
  room.authority.spawn("extra", { owner: "bob" });
  const bob = room.join("bob", { frameRate: 100 });
  await room.advance(3);
  if (isBusy) room.time.every(0.01, () => bob.replica.host("extra").play("wave"));
  ada.network.up.set({ partitioned: true });
  ada.replica.on("marker", (event) => {
    event.playback.claim(event);
    mine.play("idle");
    ada.network.up.set({ partitioned: false });
  });
  mine.play("slash");
  await room.advance(0.5);
  expect(hero.track("base").clip.name).toBe("slash");
  ada.network.up.set({ partitioned: true });
  await room.advance(0.3);
  expect(room.events.of("claim")).toHaveLength(1);
  expect(hero.track("base").clip.name).toBe("idle");
});

test("a marker's event can be claimed after a seek back", async () => {
  const { room, hero, ada } = await ownedRoom();
  room.authority.catalog.publish(clip("jab", 1, { ...hit(0.4), clientMay: ["seek"] }));
  let outcome;
  ada.replica.on("marker", (event) => {
    if (outcome) return;
    event.playback.seek(0.1);
    outcome = event.playback.claim(event);
  });
  hero.play("jab");
  await room.advance(2);
  expect(await outcome).toEqual({ ok: true });
});

test("a swing in a blend space hits once, though the heaviest clip changes between its markers", async () => {
  const catalog = aimCatalog("gameplay", [1, 0.3], [1, 0.301]);
  const { room, mine } = await ownedRoom({ catalog, network: { delay: 0.15 } });
  const aim = mine.play("aim");
  await room.advance(0.2);
  aim.setBlend([1], 0.1);
  await room.advance(2);
  expect(room.events.of("marker")).toHaveLength(1);
});

test("honest claims on a blend space that is steered all the time count once a cycle", async () => {
  const catalog = aimCatalog("claim", [1, 0.3], [0.7, 0.21]);
  const { room, ada, mine } = await ownedRoom({ catalog, network: { delay: 0.15 } });
  const outcomes = [];
  ada.replica.on("marker", (event) => event.playback.claim(event).then((outcome) => outcomes.push(outcome)));
  const aim = mine.play("aim", { loop: true });
  let frame = 0;
  room.time.every(1 / 60, () => aim.setBlend([0.5 + 0.5 * Math.sin(frame++ / 11)], 0.1));
  await room.advance(60);
  expect(outcomes.filter(({ ok }) => !ok)).toEqual([]);
  const cycles = room.events.of("claim").map(({ cycle }) => cycle);
  expect(cycles).toEqual(Array.from({ length: Math.max(60, cycles.length) }, (_, i) => i));
});

test("a local host judges a claim by what really happened", async () => {
  const { host, at } = localHost({ catalog: new Catalog([clip("slash", 1, hit(0.4)), clip("instant", 1, hit(0))]) });
  const slowed = host.play("slash");
  at(0.42);
  slowed.setSpeed(0.02);
  expect(await slowed.claim("hit")).toEqual({ ok: true });
  expect(await slowed.claim("hit")).toMatchObject({ reason: "duplicate" });
  expect(await host.play("instant", { delay: 5 }).claim("hit")).toMatchObject({ reason: "outside-window" });
  const sought = host.play("slash");
  sought.seek(0.6);
  expect(await sought.claim("hit")).toMatchObject({ reason: "outside-window" });
  const paused = host.play("slash", { track: "other" });
  const stopped = host.play("slash");
  at(0.8);
  paused.pause();
  expect(await paused.claim("hit")).toMatchObject({ reason: "outside-window" });
  stopped.stop(1);
  at(0.85);
  expect(await stopped.claim("hit")).toMatchObject({ reason: "stale" });
});

test("what is asked of a replica that is disposed of settles", async () => {
  const { room, ada, mine } = await ownedRoom();
  const slash = mine.play("slash");
  await room.advance(0.41);
  ada.leave();
  ada.replica.dispose();
  const late = mine.play("slash");
  const refused = { ok: false, reason: "destroyed" };
  expect(await Promise.all([slash.claim("hit"), late.confirmed, late.finished])).toEqual([
    refused,
    refused,
    "destroyed",
  ]);
});

/** The play's first packets are slow, so an honest claim comes before the authority's crossing, and waits. */
async function waitingClaim(options) {
  const { room, hero, ada, mine } = await ownedRoom();
  const swing = mine.play("slash", options);
  ada.network.up.set({ delay: 0.45 });
  await room.advance(0.41);
  ada.network.up.set({ delay: 0.05 });
  const outcome = swing.claim("hit");
  await room.advance(0.08);
  expect(census(room.authority).waitingClaims).toBe(1);
  return { room, hero, ada, outcome };
}

test.for(["idle", "slash"])(
  "a claim in a save does not reach the next host of that id, which plays %s",
  async (name) => {
    const { room, hero, ada, outcome } = await waitingClaim();
    hero.destroy();
    room.authority.spawn("hero", { owner: "bo" }).play(name);
    room.restart(room.authority.save());
    ada.connect();
    await room.advance(2);
    expect(await outcome).toMatchObject({ reason: "destroyed" });
    expect(room.events.of("claim")).toEqual([]);
  },
);

test("a claim that waits outlasts a long stall of the server", async () => {
  const { room } = await waitingClaim({ hold: true });
  room.time.stall(10);
  await room.advance(1);
  expect(room.events.of("claim")).toHaveLength(1);
});

test("a claim whose marker was crossed counts, though its host is destroyed before the next tick", async () => {
  const { room, hero, outcome } = await waitingClaim();
  room.frozen = true;
  await room.time.advance(0.42 - hero.track("base").time);
  hero.destroy();
  room.frozen = false;
  await room.advance(1);
  expect(await outcome).toEqual({ ok: true });
});

test("a claim from just before a pause counts after a restore", async () => {
  const { room, ada, mine } = await ownedRoom();
  room.authority.pause();
  await room.advance(20);
  room.authority.resume();
  await room.advance(2);
  const swing = mine.play("slash");
  await room.advance(0.55);
  room.authority.pause();
  room.restart(room.authority.save());
  ada.connect();
  const outcome = swing.claim("hit");
  await room.advance(4);
  expect(await outcome).toEqual({ ok: true });
});
