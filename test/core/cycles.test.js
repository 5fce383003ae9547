// Ping-pong, finishLoop, and the markers of a blend space that moves.
import { Catalog } from "playhead";
import { expect, test } from "vitest";
import { clip, localHost, near, ownedRoom } from "./support.js";

test("a claim in a ping-pong's odd cycle counts where the marker is shown", async () => {
  const markers = [{ name: "hit", time: 0.2, kind: "claim" }];
  const catalog = new Catalog([clip("saw", 1, { markers, defaults: { loop: 2, pingPong: true } })]);
  const { room, ada, mine } = await ownedRoom({ catalog });
  ada.replica.on("marker", (event) => event.playback.claim(event));
  const start = room.authority.now();
  mine.play("saw");
  await room.advance(3);
  expect(room.events.of("claim").map(({ at }) => at - start)).toEqual([near(0.2, 2), near(1.8, 2)]);
});

test("a seek in a ping-pong's odd cycle goes to the time that is shown", () => {
  const { host, at } = localHost();
  const wave = host.play("wave", { loop: true, pingPong: true });
  at(2.5);
  wave.seek(0.5);
  at(2.75);
  expect([wave.cycle, wave.time]).toEqual([1, near(0.25)]);
});

test.each([true, 5])("finishLoop ends a loop of %s with its current cycle, and starts what is queued", (loop) => {
  const { host, at } = localHost();
  const walk = host.play("walk", { loop });
  at(1.5);
  walk.finishLoop();
  const wave = host.queue("wave");
  at(2.25);
  expect([walk.state, walk.cycle, wave.time]).toEqual(["done", 1, near(0.25)]);
});

test("a step that each clip of a blend space has elsewhere fires once a cycle, however the point moves", () => {
  const gait = (name, time) => clip(name, 1, { markers: [{ name: "step", time, kind: "gameplay" }] });
  const catalog = new Catalog([gait("walk", 0.7), gait("run", 0.2)]);
  catalog.publishBlend({
    name: "gait",
    points: [
      { clip: "walk", at: [0] },
      { clip: "run", at: [1] },
    ],
  });
  const { host, at, replica } = localHost({ catalog });
  const cycles = [];
  replica.on("marker", ({ cycle }) => cycles.push(cycle));
  const playback = host.play("gait", { loop: 20 });
  for (let i = 1; i <= 60; i++) {
    at(i * 0.37);
    playback.setBlend([i % 2]);
  }
  expect(cycles).toEqual([...Array(20).keys()]);
});

test("sync shifts each clip on screen, through its own end", async () => {
  const catalog = new Catalog([clip("walk", 2, { markers: [{ name: "step", time: 1.5 }] })]);
  catalog.publishBlend({ name: "gait", sync: "step", points: [{ clip: "walk", at: [0] }] });
  const { room, hero, screen } = await ownedRoom({ catalog });
  const start = room.time.now;
  hero.play("gait", { loop: true });
  await room.advance(4.3);
  for (const { at, time } of screen.history("walk")) expect(time).toEqual(near((1.5 + at - start) % 2, 2));
});
