import { Network, seededRandom, TestLoader, VirtualTime } from "playhead/testing";
import { describe, expect, test } from "vitest";

describe("virtual time", () => {
  test("runs tasks by time, and ties in the order of scheduling", () => {
    const time = new VirtualTime();
    const random = seededRandom(1);
    const planned = Array.from({ length: 500 }, (_, order) => ({ order, at: Math.floor(random() * 50) }));
    const ran = [];
    for (const { order, at } of planned) time.after(at, () => ran.push({ order, at: time.now }));
    time.advanceSync(60);
    expect(ran).toEqual(planned.toSorted((a, b) => a.at - b.at));
    expect(time.now).toBe(60);
  });

  test("lets promises settle at the time of the task that resolved them", async () => {
    const time = new VirtualTime();
    const settledAt = new Promise((resolve) => time.after(1, resolve)).then().then(() => time.now);
    await time.advance(5);
    expect(await settledAt).toBe(1);
  });

  test("a stall is not caught up, and an ended task stays ended", () => {
    const time = new VirtualTime();
    const ticks = [];
    const end = time.every(1, () => ticks.push(time.now));
    time.stall(10.5);
    time.advanceSync(1);
    end();
    time.advanceSync(5);
    expect(ticks).toEqual([10.5, 11.5]);
  });

  test("refuses what would go back or never end", () => {
    const time = new VirtualTime();
    expect(() => time.advanceSync(-1)).toThrow(/0 or more/);
    expect(() => time.after(Number.NaN, () => {})).toThrow(/finite/);
    expect(() => time.every(0, () => {})).toThrow(/above 0/);
  });
});

describe("the network", () => {
  function send(conditions, seed = 1) {
    const time = new VirtualTime();
    const { up } = new Network(time, seededRandom(seed), conditions);
    const arrivals = [];
    for (let i = 0; i < 2000; i++) {
      const sentAt = time.now;
      up.carry(Uint8Array.of(1), () => arrivals.push({ i, took: time.now - sentAt }));
      time.advanceSync(0.01);
    }
    time.advanceSync(5);
    return { arrivals, counts: up.counts };
  }

  test("loses, repeats and delays as asked, the same for the same seed", () => {
    const conditions = { delay: 0.1, jitter: 0.03, loss: 0.25, repeat: 0.5 };
    const { arrivals, counts } = send(conditions);
    expect(counts.lost / 2000).toBeCloseTo(0.25, 1);
    expect(counts.repeated / (2000 - counts.lost)).toBeCloseTo(0.5, 1);
    expect(arrivals).toHaveLength(2000 - counts.lost + counts.repeated);
    expect(Math.min(...arrivals.map(({ took }) => took))).toBeCloseTo(0.07, 2);
    expect(Math.max(...arrivals.map(({ took }) => took))).toBeCloseTo(0.13, 2);
    expect(send(conditions).arrivals).toEqual(arrivals);
    expect(send(conditions, 2).arrivals).not.toEqual(arrivals);
  });

  test("keeps the order unless told not to", () => {
    expect(send({}).counts.reordered).toBe(0);
    expect(send({ reorder: 0.1 }).counts.reordered / 2000).toBeCloseTo(0.1, 1);
  });

  test("a partition also stops what is on its way, in one direction only", () => {
    const time = new VirtualTime();
    const network = new Network(time, seededRandom(1));
    const arrived = [];
    for (const way of ["up", "down"]) network[way].carry(Uint8Array.of(1), () => arrived.push(way));
    network.up.set({ partitioned: true });
    time.advanceSync(1);
    expect([arrived, network.up.counts.blocked]).toEqual([["down"], 1]);
  });

  test("a bad condition is refused by name and changes nothing", () => {
    const network = new Network(new VirtualTime(), seededRandom(1));
    expect(() => network.set({ delay: 1, loss: 20 })).toThrow(/network.loss must be a chance/);
    expect(() => network.set({ jiter: 1 })).toThrow(/jitter/);
    expect(network.up.conditions.delay).toBe(0.05);
  });
});

test("a loader ends its loads after a delay, or when told", async () => {
  const time = new VirtualTime();
  const loader = new TestLoader(time, ({ name }) => name.toUpperCase());
  const load = (name) => loader.load({ name, version: "1", duration: 1 }, new AbortController().signal);
  loader.delay = 2;
  const timed = load("walk").then((content) => [content, time.now]);
  loader.delay = Infinity;
  const failed = load("run").catch((error) => error);
  await time.advance(100);
  expect(loader.pending().map(({ clip }) => clip.name)).toEqual(["run"]);
  loader.fail("run", "404");
  expect([await timed, await failed, loader.pending()]).toEqual([["WALK", 2], "404", []]);
});
