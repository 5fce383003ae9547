import fc from "fast-check";
import { Authority, Catalog, Replica } from "playhead";
import { expect, test } from "vitest";
import { CLIPS, localHost, near, ownedRoom, refusal } from "./support.js";

test("a delayed play and its queue start on time with no packet", async () => {
  const { room, hero, ada, screen } = await ownedRoom();
  hero.play("idle", { loop: true });
  hero.play("wave", { delay: 1 });
  hero.queue("walk", { loop: true });
  await room.advance(0.5);
  ada.network.set({ partitioned: true });
  await room.advance(2.75);
  expect(screen.history("wave")[0].time).toBeLessThan(1 / 59);
  expect(screen.layers).toMatchObject([{ clip: "walk", time: near(0.25, 2) }]);
});

test("a queue moves with the speed of the one before, and is stopped with it", async () => {
  const { host, at } = localHost();
  const wave = host.play("wave");
  const queued = [host.queue("idle"), host.queue("run")];
  wave.setSpeed(2);
  at(1.5);
  expect(queued[0].time).toBeCloseTo(0.5);
  queued[0].stop();
  expect(await queued[1].finished).toBe("stopped");
});

test.each([
  ["sought", (slash) => slash.seek(0.9)],
  ["stopped", (slash) => slash.stop(1)],
  ["superseded", (_, host) => host.play("idle", { fadeIn: 1 })],
  ["destroyed", (_, host) => host.destroy()],
])("a window closes when its playback is %s", (_, leave) => {
  const { host, at, events } = localHost();
  const slash = host.play("slash");
  at(0.6);
  expect(slash.inWindow("chain")).toBe(true);
  leave(slash, host);
  at(0.61);
  expect(events.filter((event) => event.startsWith("window"))).toEqual(["windowOpened chain", "windowClosed chain"]);
});

test("a blend space keeps its clips at one fraction of their cycles", async () => {
  const { room, hero, screen } = await ownedRoom();
  hero.play("move", { loop: true, blend: [1.5] });
  await room.advance(0.375);
  expect(screen.layers).toMatchObject([
    { content: { name: "walk" }, time: near(0.5, 2), weight: near(0.5) },
    { content: { name: "run" }, time: near(0.25, 2), weight: near(0.5) },
  ]);
});

test("in two dimensions the weights sum to 1, are exact at the points and do not jump", () => {
  const coordinate = fc.integer({ min: -4, max: 4 });
  const places = fc.uniqueArray(fc.tuple(coordinate, coordinate), { minLength: 1, maxLength: 5, selector: String });
  const anywhere = fc.double({ min: -6, max: 6, noNaN: true });
  const property = fc.property(places, anywhere, anywhere, (points, x, y) => {
    const catalog = new Catalog(CLIPS);
    catalog.publishBlend({ name: "space", points: points.map((at, i) => ({ clip: CLIPS[i].name, at })) });
    const host = new Authority({ catalog, nowSeconds: () => 0 }).spawn("hero");
    const weightsAt = (blend) => {
      host.play("space", { blend, loop: true });
      return points.map((_, i) => host.layersAt().find(({ content }) => content.name === CLIPS[i].name)?.weight ?? 0);
    };
    expect(weightsAt(points[0])[0]).toBeCloseTo(1);
    expect(weightsAt([x, y]).reduce((sum, weight) => sum + weight)).toBeCloseTo(1);
    expect(weightsAt([x + 1e-3, y - 1e-3])).toEqual(weightsAt([x, y]).map((weight) => near(weight, 1)));
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test("a stick that moves on every frame hits no limit, costs under 300 B/s and looks smooth", async () => {
  const { room, mine, ada } = await ownedRoom({ network: { delay: 0.075, jitter: 0.02 } });
  const bo = room.join("bo", { network: { delay: 0.075, jitter: 0.02 } });
  const screen = bo.show("hero");
  const move = mine.play("move", { loop: true });
  room.time.every(1 / 60, () => move.setBlend([1 + Math.sin(room.time.now * 2)], 0.1));
  await room.advance(15);
  const { bytes } = bo.network.down.counts;
  screen.frames.length = 0;
  await room.advance(10);
  expect((bo.network.down.counts.bytes - bytes) / 10).toBeLessThan(300);
  expect([room.authority.metrics().refusals, ada.events.of("error")]).toEqual([{}, []]);
  const share = { idle: 0, walk: 1, run: 2 };
  const points = screen.frames.map(({ layers }) =>
    layers.reduce((sum, { content, weight }) => sum + share[content.name] * weight, 0),
  );
  // The stick itself moves by up to 0.033 in a frame.
  expect(Math.max(...points.slice(1).map((point, i) => Math.abs(point - points[i])))).toBeLessThan(0.07);
  expect(Math.max(...points) - Math.min(...points)).toBeGreaterThan(1.8);
});

test("bad blend spaces, windows and queues are refused by name", () => {
  const catalog = new Catalog(CLIPS);
  const blend = (...points) =>
    catalog.publishBlend({ name: "b", points: points.map(([clip, ...at]) => ({ clip, at })) });
  expect(() => blend(["wlak", 0])).toThrow(refusal("unknown-clip", /"wlak".*"walk"/));
  expect(() => blend(["walk", 1], ["run", 1])).toThrow(/repeats the point/);
  expect(() => blend(["walk", 1], ["run", 1, 2])).toThrow(/mixes dimensions/);
  const markers = [{ name: "late", time: 0.9, duration: 0.2 }];
  expect(() => catalog.publish({ name: "c", version: "1", duration: 1, markers })).toThrow(/window "late"/);
  const host = new Replica({ catalog, load: async () => {} }).spawn("hero");
  expect(() => Array.from({ length: 18 }, () => host.queue("idle"))).toThrow(refusal("limit", /scheduledPerTrack/));
});

test("a window that a late pause took the replica out of is closed", async () => {
  const { room, hero, ada } = await ownedRoom({ network: { delay: 0.2 } });
  hero.play("slash");
  await room.advance(0.45);
  hero.pause();
  await room.advance(1);
  expect([ada.events.of("windowOpened").length, ada.events.of("windowClosed").length]).toEqual([1, 1]);
});

test("a local host may be steered on every frame while it waits for the catalog", async () => {
  const { room } = await ownedRoom();
  const bo = room.join("bo", { connect: false });
  const host = bo.replica.spawn("pet");
  room.time.every(1 / 60, () => host.play("move", { loop: true, restart: false }).setBlend([1]));
  await room.advance(10);
  bo.connect();
  await room.advance(1);
  expect(host.playbacks()).toMatchObject([{ state: "playing", blend: [1] }]);
});

test("a client's full queue leaves the authority room to schedule", async () => {
  const { room, hero, mine } = await ownedRoom();
  mine.play("idle", { loop: true });
  for (let i = 0; i < 16; i++) mine.queue("idle");
  await room.advance(0.3);
  hero.play("wave", { delay: 0.5 });
  await room.advance(1);
  expect(mine.track("base").clip.name).toBe("wave");
});

test("a loop of a blend space stands on a pose, and hands over to its queue at once", () => {
  const { replica, host, at } = localHost();
  replica.catalog.publishBlend({ name: "stance", points: ["pose", "run"].map((clip, i) => ({ clip, at: [i] })) });
  const stance = host.play("stance", { loop: true });
  at(5);
  expect([stance.state, stance.time]).toEqual(["playing", 0]);
  const idle = host.queue("idle");
  at(6);
  expect([stance.state, idle.time]).toEqual(["done", near(1)]);
});
