import { Authority } from "playhead";
import { expect, test } from "vitest";
import { makeCatalog, near, ownedRoom, refusal } from "./support.js";

const BAD_LINE = { delay: 0.1, jitter: 0.03, loss: 0.3, repeat: 0.3, reorder: 0.2 };

test("the shown position is within 4 ms at the 99th percentile on a line of 100 ± 30 ms", async () => {
  const { room, hero, screen } = await ownedRoom({ network: { delay: 0.1, jitter: 0.03 }, client: { drift: 5e-5 } });
  const startedAt = room.time.now;
  hero.play("idle", { loop: true });
  await room.advance(7);
  screen.frames.length = 0;
  await room.advance(60);
  const errors = screen.history("idle").map(({ at, cycle, time }) => Math.abs(cycle * 4 + time - (at - startedAt)));
  expect(errors.sort((a, b) => a - b)[Math.floor(errors.length * 0.99)]).toBeLessThan(0.004);
});

test("a late joiner gets the pinned version, mid-fade, and no past events", async () => {
  const { room, hero } = await ownedRoom();
  hero.play("idle", { loop: true });
  const wave = hero.play("wave", { loop: true, fadeIn: 10 });
  room.catalog.publish({ name: "wave", version: "2", duration: 9 });
  const bo = room.join("bo", { network: BAD_LINE });
  const screen = bo.show("hero");
  await room.advance(5);
  expect(screen.layers).toMatchObject([
    { clip: "idle", weight: near(0.5, 1) },
    { content: { version: "1" }, time: near(1, 1), playback: { id: wave.id } },
  ]);
  expect(bo.events.of("superseded")).toEqual([]);
});

test("a reconnect keeps the handles that still exist, and ends the rest", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.play("idle", { loop: true });
  const wave = hero.play("wave", { loop: true, track: "arms" });
  await room.advance(1);
  const before = mine.playbacks();
  ada.disconnect();
  wave.stop();
  await room.advance(20);
  ada.connect();
  await room.advance(1);
  expect(mine.playbacks()).toEqual([before[0]]);
  expect(await before[1].finished).toBe("stopped");
});

test("a client sees only its groups, and leaving the view hides", async () => {
  const { room, ada } = await ownedRoom();
  room.authority.spawn("wolf", { group: "forest" }).play("idle", { loop: true });
  await room.advance(1);
  const wolf = ada.replica.host("wolf");
  expect(wolf.inView).toBe(false);
  ada.peer.watch(["forest"]);
  await room.advance(1);
  const idle = wolf.track("base");
  expect(idle.time).toBeCloseTo(2, 2);
  ada.peer.watch([]);
  await room.advance(1);
  expect(await idle.finished).toBe("hidden");
});

test("a slow reader is sent the latest state, and no backlog", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  ada.network.down.set({ congested: true });
  for (let i = 0; i < 300; i++) {
    hero.play("walk", { loop: true });
    await room.advance(0.05);
  }
  const { bytes } = ada.network.down.counts;
  ada.network.down.set({ congested: false });
  await room.advance(0.3);
  expect(mine.track("base").id).toBe(hero.track("base").id);
  expect(ada.network.down.counts.bytes - bytes).toBeLessThan(300);
});

test.each([
  ["whose acknowledgements suddenly take a second", {}, (ada) => ada.network.up.set({ delay: 1 })],
  ["at 5 frames a second", { frameRate: 5 }, () => {}],
])("a client %s is not sent everything again", async (_, client, slowDown) => {
  const { room, ada } = await ownedRoom({ client, network: { delay: 0.005 } });
  const hosts = Array.from({ length: 50 }, (_, i) => room.authority.spawn(`host${i}`));
  room.time.every(1 / 20, () => hosts.map((host) => host.play("idle", { loop: true })));
  await room.advance(5);
  const { bytes } = ada.network.down.counts;
  slowDown(ada);
  await room.advance(5);
  expect((ada.network.down.counts.bytes - bytes) / 5000).toBeLessThan(20);
});

test("a bad packet closes only its own link", async () => {
  const { room, ada } = await ownedRoom();
  const bo = room.join("bo");
  bo.peer.receive(Uint8Array.of(9, 9, 9));
  await room.advance(1);
  expect([ada.connected, bo.closeReason]).toEqual([true, expect.stringMatching(/^protocol: .*version 1/)]);
  expect(room.events.of("error")).toMatchObject([{ code: "protocol" }]);
});

test("after a crash, replicas show again what the save still plays", async () => {
  const { room, hero, ada, mine, screen } = await ownedRoom();
  const idle = hero.play("idle", { loop: true });
  await room.advance(1);
  const saved = room.authority.save();
  idle.stop();
  await room.advance(1);
  room.restart(saved);
  ada.connect();
  await room.advance(1);
  expect(mine.track("base")).toMatchObject({ id: idle.id, state: "playing" });
  expect(screen.layers).toMatchObject([{ clip: "idle", time: near(2, 1) }]);
});

test("a save with any byte altered, or cut anywhere, is refused whole", async () => {
  const { room, hero } = await ownedRoom();
  hero.play("slash");
  const saved = room.authority.save();
  const catalog = makeCatalog();
  saved.forEach((byte, i) => {
    for (const damaged of [saved.slice(0, i), saved.with(i, byte ^ 16)]) {
      expect(() => Authority.restore(damaged, { catalog })).toThrow(refusal("bad-save", /cannot be restored/));
    }
  });
});

test.each([0.1, 0.15, 61])("the clock recovers within 5 s of standing still for %d s", async (seconds) => {
  const { room, hero, ada, mine } = await ownedRoom({ network: { delay: 0.1, jitter: 0.03 } });
  const idle = hero.play("idle", { loop: true });
  await room.advance(20);
  room.time.stall(seconds);
  ada.clockOffset -= seconds;
  await room.advance(5);
  expect(Math.abs(mine.track("base").time - idle.time)).toBeLessThan(0.004);
});

test("a clone's past is no news to its observers", async () => {
  const { room, hero, ada } = await ownedRoom();
  hero.play("walk", { hold: true, lateBind: "replayOnce" });
  await room.advance(1.2);
  ada.events.all.length = 0;
  const screen = ada.show("twin");
  hero.clone("twin");
  await room.advance(0.3);
  expect(screen.layers).toMatchObject([{ time: 1 }]);
  expect([ada.events.of("marker"), ada.events.of("ended")]).toEqual([[], []]);
});

test("a narrow line that cannot say so builds no backlog", async () => {
  const BYTES_PER_SECOND = 8000;
  const { room, ada } = await ownedRoom();
  let freeAt = 0;
  ada.network.down.intercept = (packet) => {
    freeAt = Math.max(freeAt, room.time.now) + packet.length / BYTES_PER_SECOND;
    room.time.after(freeAt - room.time.now + 0.05, () => ada.link.receive(packet));
  };
  const hosts = Array.from({ length: 50 }, (_, i) => room.authority.spawn(`host${i}`));
  room.time.every(1 / 20, () => hosts.map((host) => host.play("idle", { loop: true })));
  await room.advance(30);
  expect(freeAt - room.time.now).toBeLessThan(2);
});

test("an observer's weights are the authority's when crossfades of one length interrupt each other", async () => {
  const { room, hero, screen } = await ownedRoom();
  for (const name of ["idle", "walk", "run", "wave"]) {
    hero.play(name, { loop: true, fadeIn: name === "idle" ? 0 : 1 });
    await room.advance(0.4);
    expect(screen.layers.map(({ weight }) => weight)).toEqual(hero.playbacks().map(({ weight }) => near(weight, 2)));
  }
});

test.each([
  ["hidden", (hero) => [hero.setOwner(undefined), hero.setGroup("far")]],
  ["destroyed", (hero) => hero.destroy()],
])("a host that was %s during an outage ends as that", async (reason, change) => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.play("idle", { loop: true });
  await room.advance(1);
  const { finished } = mine.track("base");
  ada.disconnect();
  change(hero);
  ada.connect();
  await room.advance(1);
  expect(await finished).toBe(reason);
});

test.each([
  ["that was hidden already", true],
  ["that it still has", false],
])("a late word that a host is hidden loses no later change to a host %s", async (_, wasHidden) => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.setOwner(undefined);
  hero.setGroup("town");
  ada.peer.watch(wasHidden ? [] : ["town"]);
  await room.advance(1);
  // Two packets are overtaken by a third, too soon for the authority to take them for lost.
  const overtaken = [];
  ada.network.down.intercept = (packet) => void overtaken.push(packet);
  ada.peer.watch(["town"]);
  for (const groups of [[], ["town"]]) {
    ada.peer.watch(groups);
    room.tick();
  }
  const wave = hero.play("wave", { loop: true });
  room.tick();
  ada.network.down.intercept = undefined;
  for (const packet of [overtaken.pop(), ...overtaken]) ada.link.receive(packet);
  await room.advance(5);
  expect(mine.track("base")?.id).toBe(wave.id);
});
