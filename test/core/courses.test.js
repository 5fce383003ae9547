// Between two changes, layers follow their courses without a look at the records. That must not show.
import { afterEach, expect, test, vi } from "vitest";
import { Catalog, Replica } from "../../src/index.ts";
import { ShownTimeline } from "../../src/presenter/shown/shown-timeline.ts";
import { seededRandom, TestRoom } from "../../src/testing/index.ts";

const SPACES = {
  line: { idle: [0], walk: [1], run: [2] },
  plane: { idle: [0, 0], walk: [0, 2], run: [2, 0], roll: [2, 2] },
};

function makeCatalog() {
  const markers = (duration) => [{ name: "step", time: duration / 3 }];
  const durations = Object.entries({ idle: 3, walk: 1.2, run: 0.7, roll: 0.9 });
  const catalog = new Catalog(
    durations.map(([name, duration]) => ({ name, version: "1", duration, markers: markers(duration) })),
  );
  for (const [name, points] of Object.entries(SPACES)) {
    catalog.publishBlend({ name, points: Object.entries(points).map(([clip, at]) => ({ clip, at })) });
  }
  return catalog;
}

/** Ten seconds of a steered host, seen over a line. Attaching the same mesh again has a frame worked out in full. */
async function watch(seed, isComposedInFull) {
  const room = new TestRoom({ catalog: makeCatalog(), seed });
  const random = seededRandom(seed);
  const client = room.join("ada", { network: { delay: 0.06, jitter: 0.02 } });
  const mesh = client.show("knight");
  const host = room.authority.spawn("knight");
  await room.time.advance(11);
  if (isComposedInFull) {
    client.frame = () => {
      client.replica.host("knight").attach(mesh);
      client.replica.update();
    };
  }
  let playback;
  const pointOf = (space) => SPACES[space].idle.map(() => 2 * random());
  const play = () => {
    const space = random() < 0.5 ? "line" : "plane";
    playback = host.play(space, { loop: true, blend: pointOf(space), fadeIn: 0.2 });
  };
  play();
  room.time.every(1.1, play);
  room.time.every(0.27, () => playback.setBlend(pointOf(playback.clip.name), random() < 0.5 ? 0 : 0.3));
  room.time.every(0.9, () => playback.setSpeed(0.7 + random()));
  const placings = vi.spyOn(ShownTimeline.prototype, "moveTo").mockClear();
  await room.time.advance(10);
  const frames = mesh.frames.slice(-600);
  return { frames, placings: placings.mock.calls.length, steps: client.events.of("marker").length };
}

afterEach(() => vi.restoreAllMocks());

test.each([1, 2, 3, 4, 5])(
  "eased points, leads and late fades look the same on their courses (seed %i)",
  async (seed) => {
    const full = await watch(seed, true);
    const { frames, placings, steps } = await watch(seed, false);
    frames.forEach(({ layers }, frame) => {
      const wanted = full.frames[frame].layers;
      for (const [some, others] of [
        [layers, wanted],
        [wanted, layers],
      ]) {
        for (const { playback, content, time, weight } of some) {
          // A frame in full drops a layer that is too faint to see.
          const twin = others.find(
            (other) => other.playback.epoch === playback.epoch && other.content.name === content.name,
          );
          expect(Math.abs(weight - (twin?.weight ?? 0))).toBeLessThan(2e-3);
          if (twin) expect(time).toBeCloseTo(twin.time, 3);
        }
      }
    });
    expect(steps).toBe(full.steps);
    expect(steps).toBeGreaterThan(3);
    expect(placings).toBeLessThan(full.placings / 2);
  },
);

test("a clip that is leaving the screen does not step back when a pause of its host comes late", async () => {
  const room = new TestRoom({ catalog: makeCatalog() });
  const client = room.join("ada", { network: { delay: 0.08 } });
  const mesh = client.show("knight");
  const host = room.authority.spawn("knight");
  host.play("idle", { loop: true });
  await room.time.advance(3.1);
  await client.replica.preload(["walk"]);
  mesh.frames.length = 0;
  client.network.down.set({ delay: 0.18 });
  host.play("walk", { loop: true, fadeIn: 0.2 });
  await room.time.advance(0.22);
  client.network.down.set({ delay: 0.08 });
  host.pause();
  await room.time.advance(1);
  const times = mesh.history("idle").map(({ time }) => time);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test.each([1, -1])(
  "a plain loop at speed %d goes round on its course, when nobody listens for its cycles",
  async (speed) => {
    let now = 0;
    const catalog = new Catalog([{ name: "spin", version: "1", duration: 0.7 }]);
    const replica = new Replica({ catalog, load: async (clip) => clip, nowSeconds: () => now });
    await replica.preload(["spin"]);
    const host = replica.spawn("wheel");
    let shown;
    host.attach({ present: ([layer]) => (shown = layer) });
    const spin = host.play("spin", { loop: true, speed });
    const placings = vi.spyOn(ShownTimeline.prototype, "moveTo");
    for (; now < 10; now += 0.013) {
      replica.update();
      expect([shown.cycle + 0, shown.time]).toEqual([spin.cycle + 0, expect.closeTo(spin.time, 9)]);
    }
    expect(placings.mock.calls.length).toBeLessThan(5);
  },
);
