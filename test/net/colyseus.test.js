import { connectRoom, serveRoom } from "playhead/colyseus";
import { expect, test } from "vitest";
import { defineRoom, Room, require, startPlayer } from "./support/colyseus.js";
import { catalog, liveReplica, seen, until, withCode } from "./support/world.js";

const { schema, t } = require("@colyseus/schema");
const State = schema({ score: t.uint8() }, "State");

class Game extends Room {
  state = new State({ score: 0 });
  messages = { score: () => this.state.score++ };

  onJoin({ sessionId }) {
    this.served.authority.spawn(sessionId, { owner: sessionId });
  }

  onDrop(client) {
    this.allowReconnection(client, 30).catch(() => {});
  }

  onDispose() {
    this.wasDisposed = true;
  }
}

test("it shares the room's connection with the Schema state and the room's own messages", async () => {
  const { join, rooms } = defineRoom({}, Game);
  const room = await join();
  const { replica, connection } = startPlayer(room);
  expect(await connection.ready).toBe(room.sessionId);
  await seen(replica, rooms[0].walk);
  const play = replica.host(room.sessionId).play("idle", { loop: true });
  room.send("score");
  expect(await play.confirmed).toEqual({ ok: true });
  await until(() => room.state.score === 1);

  connection.close();
  await until(() => rooms[0].served.authority.metrics().peers === 0);
  room.send("score");
  await until(() => room.state.score === 2);
  await seen(startPlayer(room).replica, play);
});

test.each(["a room", "a function"])(
  "with allowReconnection and %s, a drop keeps the id and the handles",
  async (given) => {
    const news = [];
    const { join, rooms } = defineRoom({ onJoin: () => news.push("join"), onLeave: () => news.push("leave") }, Game);
    const { replica, connection, ends } = startPlayer(given === "a room" ? await join() : join, { rejoinAfter: 30 });
    const id = await connection.ready;
    const handle = await seen(replica, rooms[0].walk);
    connection.room.reconnection.minUptime = 0;
    rooms[0].clients[0].ref.terminate();
    rooms[0].walk.setSpeed(2);
    await until(() => handle.speed === 2);
    expect([connection.id, ends, news]).toEqual([id, [["connection-lost", true]], ["join", "leave", "join"]]);
    expect(replica.host("knight").track("base")).toBe(handle);
    expect(await replica.host(id).play("idle").confirmed).toEqual({ ok: true });
  },
);

test("the authority stops with the room, whose own onDispose still runs", async () => {
  const { join, rooms } = defineRoom({}, Game);
  const { connection, ends } = startPlayer(join);
  await connection.ready;
  await rooms[0].disconnect();
  await until(() => connection.state === "closed");
  expect([ends, rooms[0].wasDisposed, rooms[0].served.peers.size]).toEqual([[["closed", false]], true, 0]);
});

test("given a function it joins again when the room is lost, and leaves on close()", async () => {
  const { join, rooms } = defineRoom({ identify: (_, anonymousId) => anonymousId });
  const joined = [];
  let attempts = 0;
  const flaky = () => (++attempts === 2 ? Promise.reject(new Error("no route")) : join());
  const { replica, connection, ends } = startPlayer(flaky, { onRoom: (room) => joined.push(room.roomId) });
  const id = await connection.ready;
  await rooms[0].disconnect(4001);
  await seen(replica, (await until(() => rooms[1])).walk);
  expect([connection.id, joined]).toEqual([id, rooms.map(({ roomId }) => roomId)]);
  expect(ends).toEqual([
    ["connection-lost", true],
    ["connection-failed", true],
  ]);
  connection.close();
  await until(() => rooms[1].clients.length === 0);
});

test("a join that ends after close() leaves no seat taken", async () => {
  const { join, rooms } = defineRoom();
  let joining;
  startPlayer(() => (joining = join())).connection.close();
  await joining;
  await until(() => rooms[0].clients.length === 0);
  expect(rooms[0].served.peers.size).toBe(0);
});

test("an id's new connection replaces its old one, and a refused client stays away", async () => {
  let identity = "ann";
  const { join, rooms } = defineRoom({ identify: () => identity });
  const first = startPlayer(join);
  await first.connection.ready;
  const second = startPlayer(join);
  await seen(second.replica, rooms[0].walk);
  await until(() => first.connection.state === "closed");
  expect([first.ends, [...rooms[0].served.peers.keys()]]).toEqual([[["replaced", false]], ["ann"]]);

  identity = { deny: "spectators only" };
  await expect(startPlayer(join).connection.ready).rejects.toThrow("spectators only");
  const unknown = startPlayer(() => Promise.reject(Object.assign(new Error("onAuth failed"), { code: 525 })));
  await expect(unknown.connection.ready).rejects.toMatchObject(withCode("refused"));
});

test("an async identify is named as the mistake, and its rejection does not reach the process", async () => {
  const { join, rooms } = defineRoom({ identify: () => Promise.reject(new Error("no database")) });
  const { ends } = startPlayer(await join());
  await until(() => ends.length > 0);
  expect([ends[0], rooms[0].errors[0].message]).toEqual([
    ["connection-failed", true],
    expect.stringContaining("onAuth"),
  ]);
});

test("a second connection in one room takes the place of the first", async () => {
  const { join, rooms } = defineRoom();
  const room = await join();
  const first = startPlayer(room);
  await seen(first.replica, rooms[0].walk);
  const second = startPlayer(room, { replica: first.replica });
  await second.connection.ready;
  first.connection.close();
  await seen(first.replica, rooms[0].served.authority.host("knight").play("idle", { loop: true }));
  expect([first.ends, second.ends]).toEqual([[["replaced", false]], []]);
});

test("a room that was left before connectRoom ends the connection", async () => {
  const room = await defineRoom().join();
  await room.leave();
  const { connection, ends } = startPlayer(room, { timeout: 0.4 });
  await until(() => connection.state === "closed");
  expect(ends).toEqual([["connection-lost", false]]);
});

test("closing a peer tells its client, which asks for a new link", async () => {
  const { join, rooms } = defineRoom();
  const { replica, connection, ends } = startPlayer(await join(), { timeout: 0.4 });
  const id = await connection.ready;
  const { peers, authority } = rooms[0].served;
  peers.get(id).close();
  await seen(replica, authority.host("knight").play("idle", { loop: true }));
  expect(ends).toEqual([["connection-failed", true]]);
});

test("a bad packet ends the link but not the seat, and other bad messages do nothing", async () => {
  const { join, rooms } = defineRoom();
  const room = await join();
  const { replica, connection, ends } = startPlayer(room, { timeout: 0.4 });
  await connection.ready;
  for (const message of [undefined, null, "text", { line: {} }, { line: Number.NaN }]) room.send("__playhead", message);
  room.sendBytes("__ph", Uint8Array.of(255, 255, 255));
  await until(() => ends.length > 0);
  await seen(replica, rooms[0].served.authority.host("knight").play("idle", { loop: true }));
  expect([ends, rooms[0].clients.length]).toEqual([[["protocol", true]], 1]);
});

test("a client that stops reading is sent nothing more until it reads again", async () => {
  const { join, rooms } = defineRoom({ maxBuffered: 1000, tickRate: 100 });
  const stuck = startPlayer(await join());
  await seen(stuck.replica, rooms[0].walk);
  const healthy = startPlayer(await join());
  const socket = rooms[0].clients[0].ref;
  socket._socket.cork();
  const hosts = Array.from({ length: 300 }, (_, i) => rooms[0].served.authority.spawn(`host${i}`));
  const backlog = [];
  for (let round = 0; round < 10; round++) {
    await seen(healthy.replica, hosts.map((host) => host.play("idle", { loop: true })).at(-1));
    backlog.push(socket.bufferedAmount);
  }
  // Colyseus's own pings add two bytes each.
  expect(backlog.at(-1) - backlog[2]).toBeLessThan(50);
  socket._socket.uncork();
  for (const host of hosts) await seen(stuck.replica, host.track("base"));
});

test("mistakes are named", async () => {
  const { join, rooms } = defineRoom();
  const joining = join();
  expect(() => connectRoom(liveReplica(), joining)).toThrow("await the join");
  await joining;
  await expect(serveRoom({}, { catalog })).rejects.toThrow("a Room");
  await expect(serveRoom({}, { catalog })).rejects.toMatchObject({ code: 523, cause: { code: "bad-argument" } });
  await expect(serveRoom(rooms[0], { catalog })).rejects.toThrow("already called");
  await expect(rooms[0].served.save()).rejects.toThrow("does not save");
  await expect(defineRoom({ save: { key: "forest" } }).join()).rejects.toThrow("save needs Redis");
  await expect(defineRoom({ save: {} }).join()).rejects.toThrow("save.key");
  await expect(defineRoom({ tickrate: 20 }).join()).rejects.toThrow("tickrate");
});
