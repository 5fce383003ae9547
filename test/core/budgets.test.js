import { Authority } from "playhead";
import { census } from "playhead/testing";
import { expect, test } from "vitest";
import * as raw from "../support/raw-packets.js";
import { clip, makeCatalog, ownedRoom } from "./support.js";

const upTo = (count) => [...Array(count).keys()];
const maskOf = (joints, bytes) => ({ include: upTo(joints).map((joint) => `${joint}`.padEnd(bytes, "x")) });

/** "eve" owns hosts h0, h1, … and writes her own packets. */
function rawRoom(hosts = 1) {
  const eve = { now: 0, got: [], closed: undefined, number: 0 };
  const authority = new Authority({ catalog: makeCatalog(), nowSeconds: () => eve.now });
  for (const i of upTo(hosts)) authority.spawn(`h${i}`, { owner: "eve" });
  eve.send = (...sections) => eve.peer.receive(raw.packet([1, 7, 0], ...sections));
  eve.tick = (seconds = 0.05) => {
    eve.now += seconds;
    authority.update();
  };
  eve.connect = (replica = 1) => {
    eve.peer = authority.accept("eve", {
      send: (packet) => eve.got.push(packet),
      close(reason) {
        eve.closed = reason;
      },
    });
    eve.send(raw.hello(replica));
  };
  eve.ackLatest = () => eve.send(raw.echo(eve.now), raw.ack(eve.got.map(raw.numberOf).findLast(Boolean)));
  eve.connect();
  eve.tick();
  eve.ackLatest();
  return { authority, eve };
}

test("requests that wait for their turn are bounded in bytes, over all of a client's replicas", () => {
  const { authority, eve } = rawRoom();
  for (const replica of [2, 3, 4]) {
    eve.connect(replica);
    for (let number = 2; number < 40; number++) {
      eve.send(raw.requests(1, [raw.play(number, "h0", "idle", Array(3000).fill({}))]));
      eve.tick(1);
    }
  }
  expect(census(authority).earlyRequests).toBe(3);
});

test("packets beyond the budget are dropped and counted, reconnecting buys none, and only a flood closes", () => {
  const { authority, eve } = rawRoom();
  const junk = raw.requests(1, Array(400).fill(raw.play(0, "h0", "idle")));
  for (const _ of upTo(100)) eve.send(junk);
  const { droppedPackets } = authority.metrics().overBudget;
  expect([droppedPackets > 80, eve.closed]).toEqual([true, undefined]);
  eve.connect();
  eve.send(junk);
  expect(authority.metrics().overBudget.droppedPackets).toBeGreaterThan(droppedPackets);
  for (const _ of upTo(11_000)) eve.send(raw.ping());
  expect([eve.closed, authority.metrics().overBudget.closedLinks]).toEqual(["over budget", 1]);
});

test("hellos to a large room are charged by its size", () => {
  const { authority, eve } = rawRoom();
  for (const i of upTo(10_000)) authority.spawn(`tree${i}`);
  for (const _ of upTo(100)) eve.connect();
  expect(authority.metrics().overBudget.droppedPackets).toBeGreaterThan(40);
});

test("a client is given no nearest names", () => {
  const { eve } = rawRoom();
  eve.send(raw.requests(1, [raw.play(1, "h0", "wlak"), raw.play(2, "h0", "walk", { lop: true })]));
  eve.tick();
  const answers = Buffer.from(eve.got.at(-1)).toString();
  expect(answers).toMatch(/no clip "wlak".*no option "lop"/s);
  expect(answers).not.toContain("Nearest");
});

test("hosts filled with the longest numbers, and answers that are never taken, make no packet over 64 KiB", () => {
  const { authority, eve } = rawRoom(2);
  const long = 1 / 3;
  const options = { speed: long / 1e6, weight: long, from: long, fadeIn: long, fadeOut: long, missedAfter: long };
  for (const i of upTo(544)) {
    const given = { ...options, priority: long, blend: [long], loop: 1e8, track: `${(i >> 1) % 16}` };
    eve.send(raw.requests(1, [raw.queue(i + 1, `h${i % 2}`, "move", given)]));
    eve.tick(0.1);
    eve.ackLatest();
    eve.got = eve.got.filter(({ length }, j) => length > 65_536 || j === eve.got.length - 1);
  }
  expect(authority.host("h0").playbacks().length).toBeGreaterThan(250);
  expect(Math.max(...eve.got.map(({ length }) => length))).toBeLessThan(65_536);
});

test.each([
  ["acknowledges nothing", () => {}],
  ["acknowledges a packet now and then", (eve, tick) => tick % 8 === 0 && eve.ackLatest()],
])("a peer that %s is owed a bounded number of hosts that came and went", (_, acknowledge) => {
  const { authority, eve } = rawRoom();
  for (const tick of upTo(500)) {
    for (const i of upTo(30)) {
      authority.spawn(`spark ${tick} ${i}`);
      authority.host(`spark ${tick - 2} ${i}`)?.destroy();
    }
    eve.tick(0.1);
    acknowledge(eve, tick);
  }
  expect(census(authority).owed).toBeLessThan(3000);
});

test("a replica that was cut off while thousands of hosts were replaced catches up", async () => {
  const { room, ada } = await ownedRoom();
  const old = upTo(2500).map((i) => room.authority.spawn(`old${i}`));
  await room.advance(1);
  ada.network.set({ loss: 1 });
  for (const host of old) host.destroy();
  await room.advance(3);
  for (const i of upTo(50)) room.authority.spawn(`new${i}`);
  await room.advance(3);
  ada.network.set({ loss: 0 });
  await room.advance(4);
  expect(ada.replica.hosts().length).toBe(51);
  expect(census(room.authority)).toMatchObject({ owed: 0, departures: 0 });
});

test("large masks are refused by name, and old tombstones make way for an honest play", async () => {
  const { room, mine } = await ownedRoom();
  const mask = maskOf(200, 28);
  const outcomes = [];
  for (const _ of upTo(8)) {
    outcomes.push(mine.play("run", { track: "arms", mask }).confirmed);
    await room.advance(1);
  }
  for (const i of upTo(5)) {
    outcomes.push(mine.play("idle", { track: `t${i}`, loop: true, mask }).confirmed);
    await room.advance(1);
  }
  const all = await Promise.all(outcomes);
  expect(all.slice(0, 12)).toEqual(Array(12).fill({ ok: true }));
  expect(all[12]).toMatchObject({ reason: "denied", detail: expect.stringContaining("limits.clientHostBytes") });
});

test("short, fast plays that follow each other cause at most 2,000 events a second", () => {
  const { authority, eve } = rawRoom();
  authority.catalog.publish(clip("dodge", 1, { markers: [{ name: "safe", time: 0.2, duration: 0.3 }] }));
  let events = 0;
  for (const type of ["playAccepted", "ended", "windowOpened", "windowClosed"]) authority.on(type, () => events++);
  for (const i of upTo(300)) {
    eve.send(raw.requests(i + 1, [raw.play(i + 1, "h0", "dodge", { track: `${i % 16}`, speed: 1000, loop: 20 })]));
    eve.tick(0.01);
  }
  expect(events).toBeGreaterThan(500);
  expect(events / 3).toBeLessThan(2000);
});

test("the owner of 80 hosts gives each two orders a second on a lossy line, and is never refused", async () => {
  const { room, ada } = await ownedRoom({ network: { delay: 0.06, loss: 0.05 } });
  const ids = upTo(80).map((i) => room.authority.spawn(`unit${i}`, { owner: "ada" }).id);
  await room.advance(2);
  const outcomes = [];
  for (const _ of upTo(5)) {
    for (const id of ids) outcomes.push(ada.replica.host(id).play("slash", { mask: maskOf(8, 20) }).confirmed);
    await room.advance(0.5);
  }
  await room.advance(3);
  expect((await Promise.all(outcomes)).filter(({ ok }) => !ok)).toEqual([]);
});

test.each([
  ["a playback that stands still", (mine) => mine.play("wave", { speed: 0 }), 0],
  ["a paused one", (mine) => mine.play("wave").pause(), 0],
  ["one that is far off", (mine) => mine.play("wave", { delay: 1e6 }), 0],
  ["a long run of loops", (mine) => mine.play("wave", { loop: 1000 }), 0],
  ["an ordinary combo", (mine) => [mine.play("wave"), mine.queue("idle", { speed: 0.8 })], 6.5],
])("behind a client's %s, the authority's queue starts in good time", async (_, give, wait) => {
  const { room, hero, mine } = await ownedRoom();
  give(mine);
  await room.advance(0.5);
  const queued = hero.queue("idle");
  await room.advance(wait + 1);
  expect(queued.time).toBeCloseTo(1, 1);
});
