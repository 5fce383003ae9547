// What is meant is final, and what is an accident is tried again.
import { setTimeout as sleep } from "node:timers/promises";
import { connectRoom, serveRoom } from "playhead/colyseus";
import { expect, test, vi } from "vitest";
import { defineRoom, Room, require, startPlayer } from "./support/colyseus.js";
import { catalog, liveReplica, seen, until, withCode } from "./support/world.js";

const { ServerError } = require("@colyseus/core");

class Forgiving extends Room {
  onDrop(client) {
    this.allowReconnection(client, 30).catch(() => {});
  }
}

const fail = (error) => () => {
  throw error;
};

function roomWith(hook, run) {
  const Base = class extends Room {};
  if (hook === "static onAuth") Base.onAuth = run;
  else Base.prototype[hook] = run;
  return defineRoom({}, Base);
}

test.each([
  ["static onAuth", "returns false", () => false, 1],
  ["static onAuth", "throws a ServerError", fail(new ServerError(400, "banned")), 1],
  ["static onAuth", "throws an Error", fail(new Error("banned")), 4],
  ["onAuth", "returns false", () => false, 1],
  ["onAuth", "throws a ServerError", fail(new ServerError(400, "banned")), 1],
  ["onAuth", "throws an Error", fail(new Error("banned")), 1],
  ["onJoin", "throws a ServerError", fail(new ServerError(4200, "banned")), 1],
  ["onJoin", "throws an Error", fail(new Error("banned")), 1],
  ["onJoin", "kicks", (client) => client.leave(), 1],
])("a join is refused for good when %s %s", async (hook, _, run, attempts) => {
  const { connection, ends } = startPlayer(roomWith(hook, run).join);
  await expect(connection.ready).rejects.toMatchObject(withCode("refused"));
  expect([connection.state, ends.length, ends.at(-1)]).toEqual(["closed", attempts, ["refused", false]]);
});

test.each([
  [503, "Service Unavailable"],
  [429, "Too Many Requests"],
  [523, "remote room timed out"],
  [524, "seat reservation expired."],
  [1006, ""],
  ["ECONNREFUSED", "fetch failed"],
])("a join that keeps failing with %s is tried until it succeeds", async (code, message) => {
  const { join } = defineRoom();
  let attempts = 0;
  const flaky = () => (++attempts <= 5 ? Promise.reject(Object.assign(new Error(message), { code })) : join());
  await expect(startPlayer(flaky, { maxDelay: 0.02 }).connection.ready).resolves.toBeTypeOf("string");
});

test("a room whose onCreate fails once is joined at the next attempt", async () => {
  const { join } = roomWith("fill", vi.fn().mockRejectedValueOnce(new Error("no database")));
  const { connection, ends } = startPlayer(join);
  await connection.ready;
  expect(ends).toEqual([["connection-failed", true]]);
});

test.each([undefined, 1000, 4100])("client.leave(%s) is final, though the room allows reconnection", async (code) => {
  const { join, rooms } = defineRoom({}, Forgiving);
  const { connection, ends } = startPlayer(join, { rejoinAfter: 0 });
  await connection.ready;
  Object.assign(connection.room.reconnection, { minUptime: 0, delay: 1, minDelay: 1 });
  rooms[0].clients[0].leave(code);
  await until(() => connection.state === "closed");
  await sleep(150);
  expect([ends, rooms.length, rooms[0].served.peers.size]).toEqual([[["refused", false]], 1, 0]);
});

test.each([
  ["the room closes the socket for an error", (room) => room.clients[0].leave(4002)],
  ["the client closes its own socket", (_, connection) => connection.room.connection.close()],
  ["a shutdown ends with a bare disconnect()", (room) => room.onBeforeShutdown()],
])("a client comes back when %s", async (_, drop) => {
  const { join, rooms } = roomWith("onBeforeShutdown", function () {
    this.disconnect();
  });
  const onOpen = vi.fn();
  const { connection, ends } = startPlayer(join, { rejoinAfter: 0, onOpen });
  await connection.ready;
  drop(rooms[0], connection);
  await until(() => onOpen.mock.calls.length === 2);
  expect(ends.every(([, willRetry]) => willRetry)).toBe(true);
});

test("a room of an older Colyseus is named as that, on both sides", async () => {
  const old = { onMessage() {}, onMessageBytes() {}, sendBytes() {}, onReconnect() {}, leave: vi.fn() };
  await expect(serveRoom(old, { catalog })).rejects.toThrow("Upgrade to @colyseus/core 0.18");
  expect(() => connectRoom(liveReplica(), old)).toThrow("Upgrade to @colyseus/sdk 0.18");
  await expect(startPlayer(async () => old).connection.ready).rejects.toMatchObject(withCode("unsupported"));
  expect(old.leave).toHaveBeenCalledOnce();
});

test("a kick leaves the other clients alone", async () => {
  const { join, rooms } = defineRoom();
  const kicked = startPlayer(await join());
  const other = startPlayer(join);
  await Promise.all([kicked.connection.ready, other.connection.ready]);
  rooms[0].clients[0].leave(4100, "cheating");
  await seen(other.replica, rooms[0].served.authority.host("knight").play("idle", { loop: true }));
  expect([kicked.ends, other.ends]).toEqual([[["refused", false]], []]);
});
