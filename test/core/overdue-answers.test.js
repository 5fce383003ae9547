// Requests that reach the authority long after the owner has shown them.
import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";
import { catalog, leastSum } from "./watched-room.js";

/** The owner plays `walk` while the way up is cut for `seconds`. */
async function playedInOutage(seconds, first, options) {
  const world = await ownedRoom({ catalog: catalog(), network: { delay: 0.05 } });
  const { room, hero, ada, mine, screen } = world;
  await ada.replica.preload(["idle", "wave", "walk"]);
  hero.play(...first);
  await room.advance(0.5);
  screen.frames.length = 0;
  ada.network.up.set({ loss: 1 });
  mine.play("walk", { loop: true, ...options });
  await room.time.advance(seconds);
  ada.network.up.set({ loss: 0 });
  return world;
}

test.for([1, 0.5])("a fade to %s that is over on screen does not run again", async (weight) => {
  const { room, screen } = await playedInOutage(1.5, ["idle", { loop: true, weight }], { fadeIn: 1, weight });
  await room.advance(3);
  const weights = screen.history("walk").map((layer) => layer.weight);
  expect(Math.min(...weights.slice(1).map((each, i) => each - weights[i]))).toBeGreaterThan(-1e-6);
  expect(weights.at(-1)).toEqual(near(weight, 3));
});

test("a host that is paused in that fade comes to show the authority's weights", async () => {
  const { room, hero, screen } = await playedInOutage(1.5, ["idle", { loop: true }], { fadeIn: 1 });
  while (hero.track("base").clip.name !== "walk") await room.time.advance(0.01);
  hero.pause();
  await room.advance(10);
  expect(screen.layers.at(-1).weight).toEqual(near(hero.track("base").weight, 2));
});

test("a clip that had ended before the prediction that superseded it still fades out", async () => {
  const { room, screen } = await playedInOutage(0.9, ["wave"], { fadeIn: 1.5 });
  await room.advance(3);
  expect(leastSum(screen)).toBeGreaterThan(0.9);
});
