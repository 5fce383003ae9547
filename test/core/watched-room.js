import { Catalog } from "playhead";
import { TestRoom } from "playhead/testing";
import { clip } from "./support.js";

export function catalog() {
  const travel = (seconds, metres) => ({
    travel: [
      [0, 0, 0, 0, 0],
      [seconds, 0, 0, metres, 0],
    ],
  });
  const made = new Catalog([
    clip("idle", 4),
    clip("wave", 1),
    clip("flinch", 0.1),
    clip("walk", 1, travel(1, 2)),
    clip("roll", 0.5, travel(0.5, 3)),
  ]);
  made.publishBlend({
    name: "move",
    points: [
      { clip: "idle", at: [0] },
      { clip: "walk", at: [1] },
    ],
  });
  return made;
}
/** `room.advance` adds a tick, so this goes by the clock alone. */
export async function frames(room, count, each, rate = 60) {
  for (let i = 0; i < count; i++) {
    each(i);
    await room.time.advance(1 / rate);
  }
}
export async function watched(options, spawn) {
  const room = new TestRoom({ catalog: catalog() });
  const hero = room.authority.spawn("hero", spawn);
  hero.play("idle", { loop: true });
  const bob = room.join("bob", options);
  const screen = bob.show("hero");
  await room.advance(3);
  await bob.replica.preload(["idle", "wave", "flinch", "walk"]);
  screen.frames.length = 0;
  return { room, hero, bob, screen, seen: bob.replica.host("hero") };
}
export const leastSum = ({ frames }) =>
  Math.min(...frames.map(({ layers }) => layers.reduce((sum, { weight }) => sum + weight, 0)));
