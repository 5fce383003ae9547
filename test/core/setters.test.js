// Setters that an owner calls on every frame.
import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";

async function steeredRoom() {
  const asked = [];
  const parts = await ownedRoom({ authorize: (request) => asked.push(request) > 0, client: { frameRate: 240 } });
  const eachFrame = async (seconds, run) => {
    for (let frame = 0; frame < seconds * 240; frame++) {
      run(frame / 240);
      await parts.room.advance(1 / 240);
    }
  };
  return { ...parts, asked, eachFrame };
}

test("they go up ten times a second, and the last value arrives", async () => {
  const { room, hero, mine, asked, eachFrame } = await steeredRoom();
  const idle = mine.play("idle", { loop: true });
  await eachFrame(2, (time) => idle.setSpeed(1 + time));
  idle.setSpeed(0.5);
  await room.advance(1);
  const count = asked.filter(({ command }) => command === "setSpeed").length;
  expect(count).toBeGreaterThan(15);
  expect(count).toBeLessThan(24);
  expect([hero.track("base").speed, idle.time]).toEqual([0.5, near(hero.track("base").time, 2)]);
});

test("more of them than the budget carries cost no play its place", async () => {
  const { room, hero, mine, eachFrame } = await steeredRoom();
  const layers = Array.from({ length: 14 }, (_, i) => mine.play("move", { track: `t${i}`, loop: true }));
  const plays = [];
  await eachFrame(4, (time) => {
    for (const layer of layers) {
      layer.setSpeed(1 + time);
      layer.setWeight(time / 4);
      layer.setBlend([time / 2]);
    }
    if (time % 0.5 === 0) plays.push(mine.play("wave").confirmed);
  });
  await room.advance(2);
  expect(await Promise.all(plays)).toEqual(Array(8).fill({ ok: true }));
  expect([room.authority.metrics().refusals, hero.track("t13").weight]).toEqual([{}, layers[13].weight]);
});

test("a merged seek repeats no marker when its answer comes", async () => {
  const { room, ada, mine, eachFrame } = await steeredRoom();
  const walk = mine.play("walk");
  await eachFrame(0.15, (time) => walk.seek(0.05 + time));
  await room.advance(1.5);
  expect(ada.events.of("marker").map(({ name }) => name)).toEqual(["step"]);
});

test("calls that change nothing send nothing", async () => {
  const { mine, asked, eachFrame } = await steeredRoom();
  const idle = mine.play("idle", { speed: 0 });
  await eachFrame(1, () => {
    idle.seek(2);
    idle.resume();
    idle.finishLoop();
    idle.setWeight(1);
  });
  expect(asked.map(({ command }) => command)).toEqual(["play", "seek"]);
});

test("a pause of the host in the middle of a merged ramp leaves the owner with the authority's value", async () => {
  const { room, hero, mine, eachFrame } = await steeredRoom();
  const idle = mine.play("idle", { loop: true });
  await eachFrame(0.55, (time) => idle.setWeight(1 - time, 1));
  await room.advance(0.3);
  hero.pause();
  await room.advance(1);
  expect(idle.weight).toEqual(near(hero.track("base").weight, 3));
});
