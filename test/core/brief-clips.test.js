import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { near } from "./support.js";
import { catalog, frames, leastSum, watched } from "./watched-room.js";

test.each([0, 0.05])("a clip shorter than the line's delay leaves no rest pose (fade %d)", async (fadeIn) => {
  const { room, hero, screen } = await watched({ network: { delay: 0.12 } });
  room.authority.on("ended", () => hero.play("idle", { loop: true, fadeIn }));
  hero.play("flinch", { fadeIn });
  await room.time.advance(1);
  expect(leastSum(screen)).toEqual(near(1, 2));
});

test("a host that comes into view just after a play shows no rest pose under a view delay", async () => {
  const { room, hero, bob, screen, seen } = await watched({ viewDelay: 0.3 }, { group: "far" });
  bob.peer.watch(["near"]);
  await room.advance(2);
  hero.play("walk", { loop: true, fadeIn: 0.1 });
  await room.time.advance(0.11);
  hero.setGroup("near");
  let bare = 0;
  await frames(room, 60, () => (bare += Number(seen.inView && screen.layers.length === 0)));
  expect(bare).toBeLessThanOrEqual(1);
});

test("a replay of a loop that was finished in its first cycle shows one cycle", async () => {
  const room = new TestRoom({ catalog: catalog() });
  const hero = room.authority.spawn("hero");
  const screen = room.join("bob", { loadDelay: 1.5 }).show("hero");
  await room.advance(2);
  hero.play("wave", { loop: 3, lateBind: "replayOnce" }).finishLoop();
  await room.time.advance(8);
  expect(Math.max(...screen.history("wave").map(({ cycle }) => cycle))).toBe(0);
});
