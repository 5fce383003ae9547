// While a clip loads, the track's last layers stand in for it. One that was missed meanwhile may be replayed.
import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";

const slowRoom = (options) => ownedRoom({ client: { loadDelay: Infinity }, ...options });

/** A room in which "idle" has loaded and is on screen. */
async function idleRoom() {
  const parts = await slowRoom();
  parts.hero.play("idle", { loop: true });
  await parts.room.advance(0.2);
  parts.ada.loader.finish();
  await parts.room.advance(1);
  return parts;
}

test("on a paused host, what was on screen keeps the weight of a playback that was never shown", async () => {
  const { room, hero, ada, screen } = await idleRoom();
  hero.play("walk", { loop: true });
  await room.advance(0.5);
  hero.play("wave", { loop: true, fadeIn: 2 });
  await room.advance(0.5);
  hero.pause();
  await room.advance(0.5);
  ada.loader.finish("wave");
  await room.advance(1);
  expect(screen.layers).toMatchObject([
    { clip: "idle", weight: near(0.75, 2) },
    { clip: "wave", weight: near(0.25, 2) },
  ]);
});

test("a playback that is over keeps no frozen layer in the picture", async () => {
  const { room, hero, screen } = await idleRoom();
  const walk = hero.play("walk", { loop: true });
  await room.advance(0.5);
  expect(screen.layers).toMatchObject([{ clip: "idle" }]);
  walk.stop(3);
  hero.play("idle", { loop: true, weight: 0.5 });
  await room.advance(0.5);
  expect(screen.layers).toMatchObject([{ clip: "idle", weight: 0.5, time: near(0.5, 2) }]);
});

test("a faint replay does not leave the picture at a freeze and come back at the thaw", async () => {
  const { room, hero, ada, screen } = await slowRoom();
  hero.play("wave", { lateBind: "replayOnce", weight: 0.0005 });
  await room.advance(2.5);
  ada.loader.finish();
  await room.advance(0.3);
  screen.frames.length = 0;
  hero.play("idle", { loop: true, fadeIn: 1.5 });
  await room.advance(0.4);
  ada.loader.finish();
  await room.advance(2);
  const isShown = screen.frames.map(({ layers }) => layers.some(({ clip }) => clip === "wave"));
  expect(isShown.filter((shown, i) => shown !== isShown[i - 1])).toEqual([true, false]);
});

test("a replay repeats no marker when a late pause puts its host's clock back", async () => {
  const { room, hero, ada } = await slowRoom({ network: { delay: 0.6 } });
  hero.play("cast", { lateBind: "replayOnce" });
  await room.advance(2);
  ada.loader.finish();
  await room.advance(0.1);
  hero.pause();
  await room.advance(1);
  expect(ada.events.of("marker")).toHaveLength(1);
  hero.resume();
  await room.advance(3);
  expect(ada.events.of("marker")).toHaveLength(1);
});
