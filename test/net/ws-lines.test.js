import { readFileSync } from "node:fs";
import { Replica } from "playhead";
import { expect, test } from "vitest";
import { plainSocket, startClient, startServer } from "./support/sockets.js";
import { seen, until } from "./support/world.js";

test.each([
  ["a malformed packet", Uint8Array.of(255, 255, 255)],
  ["text", "hello"],
  ["a packet over the authority's limit", new Uint8Array(20_000)],
  ["a message over maxPayload", new Uint8Array(100_000)],
])("%s closes only its own link", async (_, message) => {
  const { url, authority, left } = await startServer();
  const good = startClient(url);
  await good.connection.ready;
  const bad = await plainSocket(url);
  bad.socket.send(message);
  expect([4400, 1009]).toContain(await bad.closed);
  await seen(good.replica, authority.host("knight").play("idle", { loop: true }));
  expect([left.map(([, reason]) => reason), good.ends, authority.metrics().peers]).toEqual([["protocol"], [], 1]);
});

test("a dead peer is dropped, and a hidden tab that calls no update() is kept", async () => {
  const { url, left, server } = await startServer({ timeout: 0.8 });
  const hidden = startClient(url, { replica: new Replica({ load: async () => null }) });
  await hidden.connection.ready;
  for (let i = 1; i <= 2; i++) {
    (await plainSocket(url)).socket.pause();
    await until(() => left.length === i);
  }
  expect(left.map(([, reason]) => reason)).toEqual(["timeout", "timeout"]);
  expect([hidden.ends, [...server.peers.keys()]]).toEqual([[], [hidden.connection.id]]);
});

test("a client that stops reading costs bounded memory, slows no one, and then gets the latest state", async () => {
  const sockets = [];
  const onJoin = (_, request) => sockets.push(request.socket);
  const { url, authority, walk } = await startServer({ maxBuffered: 2000, timeout: 120, tickRate: 100, onJoin });
  const stuck = startClient(url);
  await seen(stuck.replica, walk);
  const healthy = startClient(url);
  // As when the system's own buffers are full: all that is written stays in the process.
  sockets[0].cork();

  const hosts = Array.from({ length: 300 }, (_, i) => authority.spawn(`host${i}`));
  const backlog = [];
  let last;
  for (let round = 0; round < 20; round++) {
    for (const host of hosts) last = host.play(round % 2 ? "idle" : "walk", { loop: true });
    await seen(healthy.replica, last);
    backlog.push(sockets[0].writableLength);
  }
  expect(backlog.at(-1)).toBeGreaterThan(2000);
  expect(backlog.at(-1)).toBe(backlog[3]);

  sockets[0].uncork();
  for (const host of hosts) await seen(stuck.replica, host.track("base"));
  expect(stuck.ends).toEqual([]);
});

test("a client that sends too fast is not read from for a while, and is not dropped", async () => {
  const sockets = [];
  const onJoin = (_, request) => sockets.push(request.socket);
  const { url, left } = await startServer({ maxMessagesPerSecond: 10, onJoin });
  const { socket } = await plainSocket(url);
  await until(() => {
    for (let i = 0; i < 20; i++) socket.ping();
    return sockets[0].isPaused();
  });
  await until(() => !sockets[0].isPaused());
  expect(left).toEqual([]);
});

test("a key gives the same id in every release, since saves name owners by it", async () => {
  const golden = JSON.parse(readFileSync(new URL("golden/hello.json", import.meta.url), "utf8"));
  const { socket, messages } = await plainSocket((await startServer()).url, golden.protocols);
  await until(() => messages.length > 0);
  expect([socket.protocol, JSON.parse(messages[0])]).toEqual([golden.protocols[0], golden.hello]);
});
