import { census, TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { clip, makeCatalog } from "./support.js";

/** A room with one watcher whose quick pings are over. `change` gives each host a new speed. */
async function watchedRoom(network, hostCount = 1) {
  const room = new TestRoom({ catalog: makeCatalog() });
  const walks = Array.from({ length: hostCount }, (_, i) => room.authority.spawn(`h${i}`).play("walk", { loop: true }));
  const bo = room.join("bo", { network });
  await room.advance(12);
  let speed = 1;
  const change = () => {
    speed += 0.001;
    for (const walk of walks) walk.setSpeed(speed);
  };
  const keepChanging = async (seconds) => {
    for (let i = 0; i < seconds * 20; i++) {
      change();
      await room.advance(0.05);
    }
  };
  const isUpToDate = () =>
    walks.every(({ hostId }) => Math.abs(bo.replica.host(hostId).track("base").speed - speed) < 1e-6);
  return { room, bo, change, keepChanging, isUpToDate };
}

test.each([
  [true, 0.4, 0.6],
  [false, 2.5, 3.5],
])("with reliable %s, a watcher sends between %d and %d packets a second", async (reliable, least, most) => {
  const { room, bo, keepChanging, isUpToDate } = await watchedRoom({ reliable });
  const before = bo.network.up.counts.sent;
  await keepChanging(20);
  const rate = (bo.network.up.counts.sent - before) / 20;
  expect(rate).toBeGreaterThan(least);
  expect(rate).toBeLessThan(most);
  await room.advance(0.2);
  expect(isUpToDate()).toBe(true);
});

test("late acknowledgements hold up no change, however many there are", async () => {
  const { room, change, isUpToDate } = await watchedRoom({ reliable: true, delay: 0.01 }, 100);
  for (let tick = 0; tick < 60; tick++) {
    change();
    await room.advance(0.07);
    expect(isUpToDate()).toBe(true);
  }
});

test("the last packet is made up for, though its channel said that it loses none", async () => {
  const { room, bo, change, isUpToDate } = await watchedRoom({ reliable: true });
  bo.network.down.intercept = () => undefined;
  change();
  await room.advance(0.2);
  bo.network.down.intercept = undefined;
  expect(isUpToDate()).toBe(false);
  await room.advance(2.3);
  expect(isUpToDate()).toBe(true);
});

test("a reader that acknowledges nothing is sent little, and then the latest state", async () => {
  const { room, bo, keepChanging, isUpToDate } = await watchedRoom({ reliable: true }, 50);
  bo.network.set({ partitioned: true });
  await keepChanging(3);
  const before = bo.network.down.counts.bytes;
  await keepChanging(5);
  expect(bo.network.down.counts.bytes - before).toBeLessThan(15_000);
  bo.network.set({ partitioned: false });
  await room.advance(3);
  expect(isUpToDate()).toBe(true);
});

test("a reliable test line delivers each packet once and in order", async () => {
  const { room, bo } = await watchedRoom({ reliable: true, jitter: 0.04, loss: 0.3, repeat: 0.5, reorder: 0.2 });
  const arrived = [];
  const sent = Array.from({ length: 100 }, (_, i) => i);
  for (const i of sent) bo.network.up.carry(Uint8Array.of(i), ([number]) => arrived.push(number));
  await room.advance(1);
  expect(arrived).toEqual(sent);
});

test("a tick passes over a peer with nothing due, until a change or a new clip wakes it", async () => {
  const { room, bo, change, isUpToDate } = await watchedRoom({ reliable: true });
  // Without frames it does not ping, which would wake it too.
  bo.frozen = true;
  await room.advance(2);
  expect(census(room.authority).awakePeers).toBe(0);
  for (const wake of [change, () => room.authority.catalog.publish(clip("bow", 1))]) {
    const before = bo.network.down.counts.sent;
    wake();
    await room.advance(2);
    expect(bo.network.down.counts.sent).toBeGreaterThan(before);
    expect(census(room.authority).awakePeers).toBe(0);
  }
  bo.frame();
  expect(isUpToDate()).toBe(true);
});
