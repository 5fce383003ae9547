import { readFileSync } from "node:fs";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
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

test("a socket that answers pings and never says hello is closed", async () => {
  const { url, left } = await startServer({ timeout: 0.4 });
  const mute = await Promise.all([plainSocket(url), plainSocket(url, ["playhead.1"])]);
  // 1000 is a code after which a client tries again.
  expect(await Promise.all(mute.map(({ closed }) => closed))).toEqual([1000, 1000]);
  expect(left.map(([, reason]) => reason)).toEqual(["timeout", "timeout"]);
});

test("a connection that sends no request is closed", async () => {
  const { url } = await startServer({ timeout: 0.2 });
  const socket = createConnection(new URL(url).port, "127.0.0.1");
  expect(await text(socket)).toContain("408");
});

test("a burst of pings is not answered beyond the rate, and holds back reading for as long as it was worth", async () => {
  const streams = [];
  const { url } = await startServer({ maxMessagesPerSecond: 20, onJoin: (_, request) => streams.push(request.socket) });
  const { socket } = await plainSocket(url);
  let pongs = 0;
  socket.on("pong", () => pongs++);
  socket._socket.cork();
  for (let i = 0; i < 2000; i++) socket.ping();
  socket._socket.uncork();
  await until(() => pongs > 0 && streams[0].isPaused());
  await sleep(1200);
  expect([streams[0].isPaused(), pongs < 100]).toEqual([true, true]);
});

test("a message in endless empty fragments closes its link", async () => {
  const { socket, closed } = await plainSocket((await startServer()).url);
  for (let i = 0; i < 100; i++) socket.send(new Uint8Array(0), { fin: false });
  expect(await closed).toBe(1008);
});

test("a client that goes on sending after it was closed is no longer read", async () => {
  const streams = [];
  const { url } = await startServer({ onJoin: (_, request) => streams.push(request.socket) });
  const { socket } = await plainSocket(url);
  for (let i = 0; i < 200; i++) socket.send("x".repeat(60_000));
  await until(() => streams[0].destroyed);
  expect(streams[0].bytesRead).toBeLessThan(1_000_000);
});

test("a client that pings and never reads has few pongs waiting for it", async () => {
  const streams = [];
  const { url } = await startServer({ onJoin: (_, request) => streams.push(request.socket) });
  const { socket } = await plainSocket(url);
  streams[0].cork();
  const before = streams[0].bytesRead;
  for (let i = 0; i < 900; i++) socket.ping();
  await until(() => streams[0].bytesRead >= before + 900 * 6);
  expect(streams[0].writableLength).toBeLessThan(300 * 2);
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
