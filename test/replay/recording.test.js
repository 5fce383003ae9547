import { openRecording, record } from "playhead/recording";
import { TestRoom } from "playhead/testing";
import { expect, test, vi } from "vitest";

const catalog = [
  { name: "walk", version: "1", duration: 1 },
  { name: "attack", version: "1", duration: 0.5 },
];

test("a client's command counts from when it was given, though another track changed while it travelled", async () => {
  const room = new TestRoom({ catalog });
  const { authority } = room;
  const hero = authority.spawn("hero", { owner: "ada" });
  const ada = room.join("ada", { network: { delay: 0.15 } });
  await room.advance(3);
  const chunks = [];
  const start = authority.now();
  const recorder = record(authority, (chunk) => chunks.push(chunk));
  const walk = hero.play("walk", { loop: true });
  room.time.every(0.05, () => walk.setSpeed(1 + room.random()));
  await room.advance(0.2);
  const attack = ada.replica.host("hero").play("attack", { track: "arms", fadeIn: 0.1 });
  await room.advance(0.3);
  attack.stop(0.1);
  await room.advance(0.3);
  recorder.stop();

  const recording = openRecording(Buffer.concat(chunks));
  const looks = (layers) =>
    layers.map(({ content, time, weight }) => [content.name, time.toFixed(5), weight.toFixed(5)]);
  expect(recording.layersAt("hero", 0.25)).toHaveLength(2);
  for (let time = 0.005; time < 0.8; time += 0.01) {
    expect(looks(recording.layersAt("hero", time)), `at ${time}`).toEqual(looks(hero.layersAt(start + time)));
  }
});

test.each([
  [
    "throws",
    () => {
      throw new Error("disk full");
    },
  ],
  ["rejects", () => Promise.reject(new Error("disk full"))],
])("a write that %s is reported once, and ends the recording", async (_, fail) => {
  const room = new TestRoom({ catalog });
  const write = vi.fn(fail);
  record(room.authority, write);
  await room.advance(0.1);
  write.mockClear();
  await room.advance(2);
  expect(room.events.of("error")).toMatchObject([
    { code: "recording-failed", message: expect.stringMatching(/disk full/) },
  ]);
  expect(write).not.toHaveBeenCalled();
});

test("what is no authority is refused as such", () => {
  for (const given of [undefined, new TestRoom({ catalog })]) {
    expect(() => record(given, () => {})).toThrow(/first argument of record must be an Authority/);
  }
});
