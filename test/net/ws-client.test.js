import { setTimeout as sleep } from "node:timers/promises";
import { Authority, Replica } from "playhead";
import { connect } from "playhead/ws";
import { expect, test } from "vitest";
import { WebSocketServer } from "ws";
import { RetryPolicy } from "../../src/transports/retries.ts";
import { startClient, startHttp, startServer } from "./support/sockets.js";
import { catalog, liveReplica, seen, until, withCode } from "./support/world.js";

test("a client sees the world, and commands the host that its id owns", async () => {
  const { authority, url, walk } = await startServer();
  const { replica, connection } = startClient(url, { createSocket: undefined });
  const id = await connection.ready;
  expect([connection.state, connection.id]).toEqual(["open", id]);
  const hero = authority.spawn("hero", { owner: id });
  await seen(replica, walk);
  await until(() => replica.host("hero").owned);
  const play = replica.host("hero").play("idle", { loop: true });
  expect(await play.confirmed).toEqual({ ok: true });
  expect(hero.track("base").id).toBe(play.id);
});

test("after a dropped line it comes back under the same id, with the same handles", async () => {
  const { url, walk, left } = await startServer();
  const { replica, connection, sockets, ends } = startClient(url);
  const id = await connection.ready;
  const handle = await seen(replica, walk);
  sockets[0].terminate();
  walk.setSpeed(2);
  await until(() => sockets.length === 2 && connection.state === "open" && handle.speed === 2);
  expect([connection.id, left.length, ends]).toEqual([id, 1, [["connection-lost", true]]]);
  expect(replica.host("knight").track("base")).toBe(handle);
});

test("it waits out a restart of the server, and keeps its id and playback ids", async () => {
  const first = await startServer();
  const { replica, connection, ends } = startClient(first.url);
  const id = await connection.ready;
  await seen(replica, first.walk);
  await first.server.close();
  await until(() => ends.some(([code]) => code === "connection-failed"));
  const authority = Authority.restore(first.authority.save(), { catalog });
  const second = await startServer({ port: Number(new URL(first.url).port) }, authority);
  second.walk.setSpeed(3);
  await until(() => replica.host("knight").track("base")?.speed === 3);
  expect([connection.id, replica.host("knight").track("base").id]).toEqual([id, first.walk.id]);
});

test("only the key gives an id: a reloaded page takes its place, and knowing the id does not", async () => {
  const { url, server } = await startServer();
  const first = startClient(url);
  const id = await first.connection.ready;
  expect(id).not.toContain(first.connection.key);
  expect(await startClient(url, { key: id }).connection.ready).not.toBe(id);
  expect(first.ends).toEqual([]);

  expect(await startClient(url, { key: first.connection.key }).connection.ready).toBe(id);
  await until(() => first.connection.state === "closed");
  expect([first.ends, server.peers.size]).toEqual([[["replaced", false]], 2]);
});

test("it gives up a server that has gone silent", async () => {
  const sockets = [];
  const { url } = await startServer({ timeout: 0.4, onJoin: (_, request) => sockets.push(request.socket) });
  const { connection, ends } = startClient(url);
  await connection.ready;
  sockets[0].cork();
  await until(() => ends.length > 0 && connection.state === "open");
  expect(ends[0]).toEqual(["connection-lost", true]);
});

test("it gives up an attempt that gets no answer", async () => {
  const held = [];
  const http = (await startHttp()).on("upgrade", (_, socket) => held.push(socket.on("error", () => {})));
  const { ends, connection } = startClient(`http://127.0.0.1:${http.address().port}`, { connectTimeout: 0.05 });
  await until(() => ends.length >= 2);
  expect(ends[0]).toEqual(["connection-failed", true]);
  connection.close();
  await expect(connection.ready).rejects.toMatchObject(withCode("closed"));
  for (const socket of held) socket.destroy();
});

test("it stops trying a server that is not Playhead", async () => {
  const http = await startHttp();
  new WebSocketServer({ server: http }).on("connection", (socket) => socket.send("hello"));
  const { connection, ends } = startClient(`ws://127.0.0.1:${http.address().port}?token=secret`);
  const error = await connection.ready.catch((error) => error);
  expect(error.message).toContain("is not a Playhead server");
  expect(error.message).not.toContain("secret");
  expect(ends.map(([, willRetry]) => willRetry)).toEqual([true, true, false]);
});

test("a URL function is asked before each attempt, and may fail", async () => {
  const tokens = [];
  const { url } = await startServer({ onJoin: (_, request) => tokens.push(request.url) });
  let asked = 0;
  const { connection } = startClient(async () => {
    if (++asked === 1) throw new Error("no token yet");
    return `${url}?token=${asked}`;
  });
  await connection.ready;
  connection.reconnect();
  await until(() => tokens.length === 2);
  expect(tokens).toEqual(["/?token=2", "/?token=3"]);
});

test("it converges on a line that loses, repeats and reorders", async () => {
  const { url, authority } = await startServer();
  let packets = 0;
  const intercept = (_, forward) => {
    for (let copy = ++packets % 3; copy > 0; copy--) setTimeout(forward, (packets * 7 + copy * 13) % 40);
  };
  const { replica } = startClient(url, { intercept });
  for (const clip of ["idle", "walk", "idle"]) {
    expect((await seen(replica, authority.host("knight").play(clip, { loop: true }))).clip.name).toBe(clip);
  }
});

test("waits double up to a bound, with jitter", () => {
  const retries = new RetryPolicy({});
  const delays = Array.from({ length: 2000 }, () => retries.nextDelay());
  for (const [failures, delay] of delays.entries()) {
    const longest = Math.min(5, 0.25 * 2 ** failures);
    expect(delay >= longest / 2 && delay <= longest).toBe(true);
  }
  expect(new Set(delays).size).toBeGreaterThan(1000);
});

test.each([
  [() => connect({}, "ws://127.0.0.1:1"), "a Replica"],
  [() => connect(liveReplica(), "127.0.0.1:1"), "URL"],
  [() => connect(liveReplica(), "ws://127.0.0.1:1", { key: "short" }), "key"],
  [() => connect(liveReplica(), "ws://127.0.0.1:1", { minDelay: Number.NaN }), "minDelay"],
  [() => connect(liveReplica(), "ws://127.0.0.1:1", { onClosed() {} }), "onClose"],
])("a bad argument is named (%#)", (call, name) => {
  expect(call).toThrow(name);
});

test("a command that is given as the tab hides goes up, though the room is quiet and no frame follows", async () => {
  const { authority, url } = await startServer();
  const { replica, connection } = startClient(url);
  const walk = authority.spawn("hero", { owner: await connection.ready }).play("walk");
  const mine = await seen(replica, walk);
  replica.update = () => {};
  await sleep(1000);
  mine.stop();
  await until(() => walk.state === "done");
  expect(await walk.finished).toBe("stopped");
});

test("a preload can be awaited before the first frame", async () => {
  const { url } = await startServer();
  const replica = new Replica({ load: async (clip) => clip.name });
  const connection = connect(replica, url);
  await expect(replica.preload(["walk"]).finally(connection.close)).resolves.toBeUndefined();
});
