import fc from "fast-check";
import { Catalog } from "playhead";
import { expect, test } from "vitest";
import { localHost, near, refusal } from "./support.js";

test("a position is right to a millisecond after 30 days", () => {
  const { host, at } = localHost();
  const walk = host.play("walk", { loop: true, speed: 1.5 });
  at(30 * 86_400 + 0.5);
  expect(walk).toMatchObject({ cycle: 3_888_000, time: near(0.75, 3) });
});

test("a finite loop ends once, fades on its last frame and is done", async () => {
  const { host, at, events } = localHost();
  const run = host.play("run", { loop: 3, fadeOut: 1 });
  at(2);
  expect(run).toMatchObject({ state: "stopping", cycle: 2, time: 0.5, weight: near(0.5) });
  at(9);
  expect([await run.finished, events]).toEqual(["ended", ["ended run"]]);
});

test("backwards, an endless loop counts its cycles down", () => {
  const { host, at } = localHost();
  const wave = host.play("wave", { loop: true, speed: -1 });
  at(4.5);
  expect(wave).toMatchObject({ cycle: -2, time: near(1.5) });
});

test("a door turns round where it is, and holds at either end", () => {
  const { host, at, events } = localHost();
  const door = host.play("wave", { speed: 0, hold: true });
  at(5);
  door.setSpeed(1);
  at(9);
  expect(door).toMatchObject({ state: "holding", time: 2 });
  door.setSpeed(-1);
  at(9.5);
  expect(door).toMatchObject({ state: "playing", time: near(1.5) });
  at(20);
  expect([door.state, door.time, events]).toEqual(["holding", 0, ["ended wave", "ended wave"]]);
});

test("a playback's pause lets its fade go on, and a host's does not", () => {
  const { host, at } = localHost();
  const idle = host.play("idle", { fadeIn: 4 });
  idle.pause("a");
  idle.pause("b");
  at(1);
  idle.resume("a");
  host.pause();
  at(3);
  expect(idle).toMatchObject({ time: 0, weight: near(0.25), paused: true });
  host.resume();
  idle.resume("b");
  at(4);
  expect(idle).toMatchObject({ time: near(1), weight: near(0.5), paused: false });
});

test("however crossfades interrupt each other, the track's weights sum to 1", () => {
  const seconds = (most) => fc.integer({ min: 0, max: most }).map((ms) => ms / 1000);
  const plays = fc.array(fc.tuple(seconds(300), seconds(2000)), { maxLength: 12 });
  const property = fc.property(plays, (steps) => {
    const { host, at, replica } = localHost();
    host.play("idle", { loop: true });
    for (const [wait, fadeIn] of steps) {
      host.play("walk", { loop: true, fadeIn });
      at(replica.now() + wait);
      expect(host.playbacks().reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1, 6);
      expect(host.playbacks().length).toBeLessThanOrEqual(5);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("events do not depend on the frame rate", () => {
  const run = (step) => {
    const { host, at, events } = localHost();
    host.play("cast", { loop: 2 });
    host.queue("slash");
    for (let time = 0; time < 8; time += step) at(time);
    // A claim marker is dropped when it is over a second old.
    return events.filter((event) => event !== "marker hit");
  };
  const expected = ["marker launch", "marker launch", "ended cast", "windowOpened chain", "windowClosed chain"];
  for (const step of [1 / 144, 0.3, 7]) expect(run(step)).toEqual([...expected, "ended slash"]);
});

test("a clone goes on from the same place under an id of its own", () => {
  const { host, at } = localHost();
  const wave = host.play("wave", { fadeIn: 1 });
  at(0.5);
  const twin = host.clone("twin").track("base");
  wave.stop();
  at(0.75);
  expect(twin).toMatchObject({ state: "playing", time: near(0.75), weight: near(0.75) });
  expect(twin.id).not.toBe(wave.id);
});

test.each([
  [(host) => host.play("wav"), "unknown-clip", /Nearest: "wave"/],
  [(host) => host.play("wave", { fadein: 1 }), "bad-argument", /"fadeIn"/],
  [(host) => host.play("wave", { speed: Number.NaN }), "bad-argument", /speed/],
  [(host) => host.play("wave", { delay: -1 }), "bad-argument", /delay/],
  [(host) => host.play("wave", { speed: 1001 }), "limit", /limits\.speed/],
  [(host) => host.play("wave", { track: "é".repeat(129) }), "limit", /nameBytes/],
  [(host) => host.track("base").setBlend([1]), "bad-argument", /no blend space/],
])("bad input is refused by name and changes nothing: %s", (command, code, words) => {
  const { host } = localHost();
  const idle = host.play("idle");
  expect(() => command(host)).toThrow(refusal(code, words));
  expect(host.playbacks()).toEqual([idle]);
});

test("a published version is frozen, but for its uri", () => {
  const wave = { name: "wave", version: "1", duration: 2 };
  const catalog = new Catalog([wave]);
  catalog.publish({ ...wave, uri: "moved" });
  expect(() => catalog.publish({ ...wave, duration: 3 })).toThrow(refusal("frozen-clip", /new version/));
  expect(catalog.get("wave")).toEqual({ ...wave, uri: "moved" });
});

test("a listener that throws and a clock that goes back are reported, and harm nothing", () => {
  const { replica, host, at, events } = localHost();
  replica.on("ended", () => {
    throw new Error("oops");
  });
  const idle = host.play("idle");
  host.play("run", { track: "other" });
  at(1);
  at(0.2);
  expect([idle.time, events]).toEqual([1, ["ended run", "error listener-failed", "error bad-clock"]]);
});

test("events are in the order of time, whichever host is asked first", () => {
  let now = 0;
  const { replica, host, events } = localHost({ nowSeconds: () => now });
  host.play("run");
  const wave = replica.spawn("other").play("wave");
  now = 3;
  expect(wave.state).toBe("done");
  replica.update();
  expect(events).toEqual(["ended run", "ended wave"]);
});

test("a stop does not make a fifth fading playback", () => {
  const { host } = localHost();
  for (let i = 0; i < 6; i++) host.play("idle", { fadeIn: 5 });
  host.track("base").stop(5);
  expect(host.playbacks()).toHaveLength(4);
});
