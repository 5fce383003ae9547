import { Catalog } from "playhead";
import { expect, test } from "vitest";
import { clip, ownedRoom, refusal } from "./support.js";

const roomOf = (clips, options) => ownedRoom({ catalog: new Catalog(clips), ...options });
const openWindows = ({ events }) => events.of("windowOpened").length - events.of("windowClosed").length;

test.each([1, 3, 1e9])("the marker of a pose with %s cycles fires once on every machine", async (loop) => {
  const { room, hero, ada } = await roomOf([clip("zap", 0, { markers: [{ name: "hit", time: 0, kind: "gameplay" }] })]);
  hero.play("zap", { loop });
  await room.advance(1);
  expect([room, ada].map(({ events }) => events.of("marker").length)).toEqual([1, 1]);
});

test("a held pose stays in its place on every machine when it is reversed", async () => {
  const { room, hero, mine } = await ownedRoom();
  room.authority.catalog.publishBlend({ name: "look", points: [0, 1].map((at) => ({ clip: "pose", at: [at] })) });
  const held = ["pose", "look"].map((name) => hero.play(name, { track: name, loop: 2, hold: true }));
  await room.advance(0.5);
  for (const playback of held) playback.setSpeed(-1);
  await room.advance(0.5);
  const places = (host) => host.playbacks().map(({ cycle, time }) => [cycle, time]);
  expect(places(mine)).toEqual(places(hero));
});

test("the short cycles beside a pose count towards crossingsPerSecond", async () => {
  const { room, hero } = await roomOf([
    clip("crouch", 0, { markers: [{ name: "down", time: 0, duration: 0 }] }),
    clip("walk", 1),
  ]);
  const points = ["crouch", "walk"].map((name, i) => ({ clip: name, at: [i] }));
  room.authority.catalog.publishBlend({ name: "move", points });
  expect(hero.play("move", { loop: true, speed: 5 }).state).toBe("playing");
  expect(() => hero.play("move", { loop: true, speed: 1000 })).toThrow(refusal("limit", /crossingsPerSecond/));
});

test.each([0, 0.05])(
  "a picture that lags behind the end still gives the last marker, with fadeOut %s",
  async (fadeOut) => {
    const clips = [clip("slash", 1, { markers: [{ name: "hit", time: 0.95 }] })];
    const { room, hero, ada } = await roomOf(clips, { network: { delay: 0.15 } });
    const slash = hero.play("slash", { fadeOut });
    await room.advance(0.5);
    slash.setSpeed(2);
    await room.advance(3);
    expect(ada.events.of("marker")).toHaveLength(1);
  },
);

/** The command reaches the authority after the window has opened there, and takes effect before it. */
async function commandBeforeWindow(duration, command) {
  const clips = [clip("roll", 1, { markers: [{ name: "safe", time: 0.3, duration }] })];
  const scene = await roomOf(clips, { network: { delay: 0.2 } });
  const roll = scene.mine.play("roll");
  await scene.room.advance(0.25);
  command(roll);
  await scene.room.advance(2);
  return scene;
}

test("after a backdated slow-down the authority's events agree with inWindow", async () => {
  const { room, hero } = await commandBeforeWindow(0.1, (roll) => roll.setSpeed(0.05));
  expect([openWindows(room), hero.track("base").inWindow("safe")]).toEqual([1, true]);
});

test("a backdated stop closes no window before it opened", async () => {
  const { room } = await commandBeforeWindow(0.3, (roll) => roll.stop());
  expect(room.events.of("windowClosed")[0].at).toBeGreaterThanOrEqual(room.events.of("windowOpened")[0].at);
});

test("a refused seek that crosses one of the authority's loses no marker and leaves no window open", async () => {
  const markers = [
    { name: "step", time: 1.5 },
    { name: "late", time: 2.9, duration: 1 },
  ];
  const options = { network: { delay: 0.1 }, authorize: ({ command }) => command !== "seek" };
  const { room, hero, ada, mine } = await roomOf([clip("long", 4, { markers })], options);
  const playback = hero.play("long");
  await room.advance(0.5);
  mine.track("base").seek(3);
  playback.seek(0.6);
  await room.advance(1.5);
  expect(ada.events.of("marker").filter(({ name }) => name === "step")).toHaveLength(1);
  expect(openWindows(ada)).toBe(0);
});
