import { Replica } from "playhead";
import { expect, test, vi } from "vitest";
import { defineRoom, startPlayer } from "./support/colyseus.js";
import { seen, until } from "./support/world.js";

/** A client that speaks the control messages by hand. `answers` lists what the room says. */
async function plainClient(join) {
  const room = await join();
  const answers = [];
  room.reconnection.enabled = false;
  room.onMessage("__playhead", (answer) => answers.push(answer));
  return { room, answers, ask: (line) => room.send("__playhead", { line }) };
}

test("a link that says no hello is ended, and that of a hidden tab that calls no update() is kept", async () => {
  const { join, rooms } = defineRoom({ timeout: 0.5 });
  const hidden = startPlayer(await join(), { replica: new Replica({ load: async () => null }) });
  const id = await hidden.connection.ready;
  const { answers, ask } = await plainClient(join);
  ask(1);
  await until(() => answers.length === 2);
  expect(answers[1]).toMatchObject({ ended: "failed", reason: expect.stringContaining("no hello") });
  expect([hidden.ends, [...rooms[0].served.peers.keys()]]).toEqual([[], [id]]);
});

test("a client that floods the room with requests for links gets few, and is sent away", async () => {
  const onJoin = vi.fn();
  const { join } = defineRoom({ onJoin });
  const { room, ask } = await plainClient(join);
  for (let line = 1; line <= 3000; line++) ask(line);
  await until(() => !room.connection.isOpen);
  expect(onJoin.mock.calls.length).toBeLessThan(15);
});

test("a packet that is longer than Colyseus's 4 KB arrives", async () => {
  const { join, rooms } = defineRoom();
  const { replica, connection, ends } = startPlayer(await join());
  const hero = rooms[0].served.authority.spawn("hero", { owner: await connection.ready });
  await seen(replica, hero.play("idle", { loop: true }));
  const include = Array.from({ length: 150 }, (_, i) => `mixamorig:LeftHandFinger${1000 + i}`);
  expect(await replica.host("hero").play("walk", { mask: { include } }).confirmed).toEqual({ ok: true });
  expect(ends).toEqual([]);
});

test("parts that never end in a packet end the link", async () => {
  const { room, answers, ask } = await plainClient(defineRoom().join);
  ask(1);
  for (let i = 0; i < 100; i++) room.sendBytes("__ph+", new Uint8Array(4000));
  await until(() => answers.length === 2);
  expect(answers[1]).toMatchObject({ ended: "protocol" });
});
