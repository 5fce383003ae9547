// On a line too slow to backdate, an answer moves a play to a later instant than the owner showed it at.
import { expect, test } from "vitest";
import { largestRewind, ownedRoom } from "./support.js";

const slowRoom = (options) => ownedRoom({ network: { delay: 0.6 }, ...options });

/** Runs `then` on the authority's playback, `seconds` after the authority has accepted it. */
function afterAccepting(room, seconds, then) {
  room.authority.on("playAccepted", ({ playback }) => room.time.after(seconds, () => then(playback)));
}

test("a prediction that had run out is shown again when the authority lets it go on", async () => {
  const { room, mine, screen } = await slowRoom();
  afterAccepting(room, 0, (run) => run.setSpeed(0.02));
  mine.play("run");
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "run", time: 0.5 }]);
  await room.advance(4);
  expect(screen.layers).toMatchObject([{ clip: "run", weight: 1 }]);
  expect(screen.layers[0].playback.state).toBe("playing");
});

test("a prediction that another has superseded goes on from where it was shown", async () => {
  const { room, mine, screen } = await slowRoom();
  mine.play("idle", { loop: true });
  await room.advance(0.3);
  mine.play("wave", { loop: true, fadeIn: 3 });
  await room.advance(2.5);
  expect(screen.layers.map(({ clip }) => clip)).toEqual(["idle", "wave"]);
  expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
});

test.each([0.1, 0.5, 0.9])("a play delayed by %s s does not run backwards when more news follows", async (delay) => {
  const { room, mine, screen } = await slowRoom();
  const idle = mine.play("idle", { loop: true, delay });
  await room.advance(0.1);
  idle.setWeight(0.5);
  await room.advance(4);
  expect(screen.layers).toMatchObject([{ clip: "idle", weight: 0.5 }]);
  expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
});

test("a prediction that a lock kept out for a while goes on from where it was shown", async () => {
  const { room, hero, mine, screen } = await slowRoom();
  hero.play("run", { locked: true });
  await room.advance(0.3);
  const idle = mine.play("idle", { loop: true });
  await room.advance(4);
  expect(await idle.confirmed).toEqual({ ok: true });
  expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
});

test.each([10, 60])("a run of corrections never takes the picture back, at %d frames a second", async (frameRate) => {
  const { room, hero, mine, screen } = await slowRoom({ client: { frameRate } });
  for (const after of [0, 0.03, 0.1, 0.4]) afterAccepting(room, after, (idle) => idle.setWeight(1 - after, 0.1));
  mine.play("idle", { loop: true, fadeIn: 1.5 });
  await room.advance(6);
  expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
  expect(screen.layers[0].time).toBeCloseTo(hero.track("base").time, 2);
});

test("a fade-in that runs ahead of the authority's does not outlast its playback", async () => {
  const { room, mine, ada, screen } = await slowRoom();
  afterAccepting(room, 0.3, (idle) => idle.stop(0));
  const idle = mine.play("idle", { loop: true, fadeIn: 3 });
  await room.advance(1.7);
  expect([idle.state, screen.layers, ada.replica.metrics().resurrections]).toEqual(["done", [], 0]);
});

test("a fade-in that runs ahead holds its ground while the clock estimate is put back", async () => {
  const { room, mine, ada, screen } = await slowRoom();
  ada.clockOffset += 0.08;
  mine.play("idle", { loop: true, fadeIn: 3 });
  await room.advance(6);
  expect(screen.layers).toMatchObject([{ clip: "idle", weight: 1 }]);
  expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
});

test.each([1.22, 1.25, 1.28, 1.35])(
  "a picture that is superseded between two frames, at %s s, keeps its lead",
  async (at) => {
    const { room, mine, screen } = await slowRoom({ client: { frameRate: 10 } });
    mine.play("idle", { loop: true });
    room.time.after(at, () => mine.play("wave", { loop: true, fadeIn: 3 }));
    await room.advance(3);
    expect(screen.layers.map(({ clip }) => clip)).toEqual(["idle", "wave"]);
    expect(largestRewind(screen, "idle")).toBeLessThan(1e-4);
  },
);
