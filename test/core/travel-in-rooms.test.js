import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";
import { catalog, frames, watched } from "./watched-room.js";

test("under a view delay, two tracks that change in one tick do not throw the body back", async () => {
  const { room, hero, seen } = await watched({ viewDelay: 0.3 });
  const walk = hero.play("walk", { loop: true });
  let least = 0;
  const move = () => (least = Math.min(least, seen.takeRootMotion().z));
  for (let i = 1; i <= 6; i++) {
    await frames(room, 120, move);
    walk.setSpeed(1 + i / 10);
    await frames(room, 2, move);
    hero.play("roll", { track: "dodge", priority: 1 });
  }
  expect(least).toBeGreaterThan(-0.01);
});

test("a host that returns in a hidden tab does not inherit the travel of the one before", async () => {
  const { room, hero, bob, seen } = await watched();
  hero.play("walk", { loop: true });
  await frames(room, 60, () => seen.takeRootMotion());
  bob.frozen = true;
  await room.advance(5);
  hero.destroy();
  await room.advance(1);
  room.authority.spawn("hero");
  await room.advance(1);
  bob.frozen = false;
  await room.advance(0.1);
  expect(seen.takeRootMotion().z).toEqual(near(0, 3));
});

test("a new host whose first packet is lost, and which then pauses, travels as far", async () => {
  const room = new TestRoom({ catalog: catalog() });
  const bob = room.join("bob", { network: { delay: 0.1 } });
  await room.advance(2);
  bob.network.down.set({ loss: 1 });
  const hero = room.authority.spawn("hero");
  hero.play("roll");
  await room.advance(0.1);
  bob.network.down.set({ loss: 0 });
  hero.pause();
  await room.advance(0.1);
  hero.resume();
  await room.advance(3);
  expect(bob.replica.host("hero").takeRootMotion().z).toEqual(near(3, 3));
});

test("a client cannot cancel the travel of a locked playback", async () => {
  const { room, hero, mine } = await ownedRoom({ catalog: catalog(), authorize: undefined });
  mine.play("walk", { track: "anchor", priority: 99, speed: 0 });
  await room.advance(0.5);
  hero.play("roll", { locked: true });
  await room.advance(2);
  expect(hero.takeRootMotion().z).toEqual(near(3, 3));
});

test.each([0, 0.3])(
  "a clone that is made in mid-roll goes as far for an observer, with a view delay of %d",
  async (viewDelay) => {
    const { room, hero, bob } = await watched({ viewDelay, network: { delay: 0.15 } });
    hero.play("roll");
    await room.time.advance(0.1);
    const twin = hero.clone("twin");
    await room.time.advance(2);
    const late = room.join("cy");
    await room.time.advance(2);
    expect(twin.takeRootMotion().z).toEqual(near(2.4, 3));
    expect(bob.replica.host("twin").takeRootMotion().z).toEqual(near(2.4, 3));
    expect(late.replica.host("twin").takeRootMotion().z).toBe(0);
  },
);
