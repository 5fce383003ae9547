import { Catalog } from "playhead";
import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { clip, localHost, near, ownedRoom, refusal } from "./support.js";

const QUARTER = Math.PI / 2;

function travelling() {
  const start = [0, 0, 0, 0, 0];
  return new Catalog([
    clip("ahead", 1, { travel: [start, [1, 0, 0, 2, 0]] }),
    clip("corner", 1, { travel: [start, [1, 0, 0, 1, QUARTER]] }),
    clip("idle", 1),
  ]);
}

/** Adds up a host's travel, as a game moves its character. */
function bodyOf(host) {
  const body = { x: 0, z: 0, yaw: 0 };
  return () => {
    const { x, z, yaw } = host.takeRootMotion();
    body.x += x * Math.cos(body.yaw) + z * Math.sin(body.yaw);
    body.z += z * Math.cos(body.yaw) - x * Math.sin(body.yaw);
    body.yaw += yaw;
    return { ...body };
  };
}

const place = (x, z, yaw = 0) => ({ x: near(x, 3), z: near(z, 3), yaw: near(yaw, 3) });

test("four corners make a square, and a million cycles take no longer to add up", () => {
  const { host, at } = localHost({ catalog: travelling() });
  const move = bodyOf(host);
  host.play("corner", { loop: true });
  at(2);
  expect(move()).toEqual(place(1, 1, 2 * QUARTER));
  at(1e6);
  expect(move()).toEqual(place(0, 0, 1e6 * QUARTER));
});

test("a ping-pong retraces its travel", () => {
  const { host, at } = localHost({ catalog: travelling() });
  host.play("ahead", { loop: 3, pingPong: true });
  at(1.75);
  expect(bodyOf(host)()).toEqual(place(0, 0.5));
});

test("a play that is dated back past another track's change counts from its own instant, on every machine", async () => {
  const { room, hero, mine } = await ownedRoom({ catalog: travelling(), network: { delay: 0.15 } });
  const bob = room.join("bob", { viewDelay: 0.4 });
  await room.advance(2);
  const bodies = [hero, mine, bob.replica.host("hero")].map(bodyOf);
  const below = hero.play("ahead", { loop: true });
  await room.advance(0.5);
  mine.play("ahead", { track: "dodge", priority: 1, speed: -1 });
  await room.advance(0.1);
  below.stop();
  for (let i = 0; i < 30; i++) {
    await room.advance(0.1);
    for (const move of bodies) move();
  }
  for (const move of bodies) expect(move()).toEqual(place(0, 1 - 2));
});

test("travel that was not taken before a host left the view is not lost", async () => {
  const { room, hero, mine } = await ownedRoom({ catalog: travelling() });
  hero.play("ahead");
  await room.advance(2);
  hero.destroy();
  await room.advance(1);
  for (const host of [hero, mine]) expect(bodyOf(host)()).toEqual(place(0, 2));
});

test.each([
  [[]],
  [[[0, 1, 0, 0, 0]]],
  [
    [
      [0, 0, 0, 0, 0],
      [2, 0, 0, 1, 0],
    ],
  ],
])("travel %j is refused", (travel) => {
  expect(() => new Catalog([clip("bad", 1, { travel })])).toThrow(refusal("bad-argument", /"bad": travel/));
});

test("a play from before the welcome takes its owner as far as the authority", async () => {
  const room = new TestRoom({ catalog: travelling() });
  const hero = room.authority.spawn("hero", { owner: "ada" });
  const mine = room.join("ada", { network: { delay: 0.2 } }).replica.host("hero");
  const move = bodyOf(mine);
  mine.play("ahead");
  for (let i = 0; i < 30; i++) await room.advance(0.1).then(move);
  for (const body of [move(), bodyOf(hero)()]) expect(body).toEqual(place(0, 2));
});
