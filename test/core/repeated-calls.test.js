import { expect, test } from "vitest";
import { localHost, near, ownedRoom } from "./support.js";
import { catalog, frames } from "./watched-room.js";

test.each(["stopping", "paused by the authority"])("resume on every frame costs no play: %s", async (state) => {
  const { room, hero, mine } = await ownedRoom({ catalog: catalog(), client: { frameRate: 240 } });
  const idle = mine.play("idle", { loop: true });
  await room.advance(0.5);
  if (state === "stopping") idle.stop(5);
  else hero.track("base").pause();
  await room.advance(0.3);
  const asked = [];
  await frames(
    room,
    960,
    (i) => {
      idle.resume();
      if (i % 48 === 0) asked.push(mine.play("wave", { track: "arm" }).confirmed);
    },
    240,
  );
  await room.advance(4);
  expect((await Promise.all(asked)).filter(({ ok }) => !ok)).toHaveLength(0);
});

test("a setter from just before the tab is hidden arrives", async () => {
  const { room, hero, ada, mine } = await ownedRoom({ catalog: catalog() });
  const move = mine.play("move", { loop: true, blend: [1] });
  await room.advance(1);
  move.setBlend([0]);
  ada.frozen = true;
  await room.advance(5);
  ada.frozen = false;
  await room.advance(2);
  expect(hero.track("base").blend).toEqual([0]);
});

test("a snap and then a ramp, after another call, reach the authority as the owner saw them", async () => {
  const { room, hero, mine } = await ownedRoom({ catalog: catalog() });
  const wave = mine.play("wave", { loop: true });
  await room.advance(1);
  wave.setWeight(0.9);
  await room.advance(0.02);
  wave.setWeight(0);
  wave.setWeight(1, 2);
  await room.advance(0.5);
  expect(hero.track("base").weight).toEqual(near(wave.weight, 1));
});

test("a seek to an edge of an endless ping-pong shows that edge", () => {
  const { host, at } = localHost();
  const walk = host.play("walk", { loop: true, pingPong: true });
  at(1.5);
  walk.seek(0);
  expect(walk.time).toBe(0);
});
