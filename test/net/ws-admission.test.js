import { expect, test } from "vitest";
import { isOriginAllowed } from "../../src/transports/ws-server/origins.ts";
import { plainSocket, startClient, startHttp, startServer } from "./support/sockets.js";
import { seen, until, withCode } from "./support/world.js";

test("identify names a client or refuses it, and a refused client stays away", async () => {
  const identify = async ({ headers }) => (headers.user === "ann" ? "ann" : { deny: "log in first" });
  const { url, server } = await startServer({ identify });
  expect(await startClient(url, { headers: { user: "ann" } }).connection.ready).toBe("ann");
  const stranger = startClient(url);
  await expect(stranger.connection.ready).rejects.toThrow("log in first");
  expect([stranger.ends, [...server.peers.keys()]]).toEqual([[["refused", false]], ["ann"]]);
  await expect(plainSocket(url)).rejects.toThrow("403");
});

test.each([
  ["throws", () => Promise.reject(new Error("database password wrong"))],
  ["hangs", () => new Promise(() => {})],
  ["returns no id", () => true],
])("when identify %s, the operator is told why and the client tries again", async (_, fail) => {
  let calls = 0;
  const { url, errors } = await startServer({ timeout: 0.5, identify: () => (calls++ ? "ann" : fail()) });
  const messages = [];
  const { connection } = startClient(url, { onClose: (error) => messages.push(error.message) });
  expect(await connection.ready).toBe("ann");
  expect(errors).toMatchObject([withCode("callback-failed")]);
  expect(messages.join()).not.toContain("password");
});

test("an attempt that identify finishes late does not replace the one that came after it", async () => {
  const waiting = [];
  const { url, left } = await startServer({ identify: () => new Promise((resolve) => waiting.push(resolve)) });
  const early = startClient(url);
  await until(() => waiting.length === 1);
  const late = startClient(url);
  await until(() => waiting.length === 2);
  waiting[1]("ann");
  await late.connection.ready;
  waiting[0]("ann");
  await expect(early.connection.ready).rejects.toMatchObject(withCode("replaced"));
  expect(left).toEqual([]);
});

test("a page of another site is refused", async () => {
  const { url } = await startServer();
  await startClient(url, { headers: { origin: "http://localhost:5173" } }).connection.ready;
  const foreign = startClient(url, { headers: { origin: "https://other.example" } });
  await expect(foreign.connection.ready).rejects.toThrow("origins does not allow");
});

test.each([
  [undefined, "https://game.example", "192.0.2.1", true],
  [undefined, "https://game.example", "127.0.0.1", false],
  [undefined, "https://game.example.other.example", "192.0.2.1", false],
  [undefined, "http://localhost.other.example", "127.0.0.1", false],
  [undefined, "null", "127.0.0.1", false],
  [["https://game.example"], "https://game.example", "127.0.0.1", true],
  [["https://game.example"], "http://game.example", "127.0.0.1", false],
  [["https://game.example"], "http://localhost", "127.0.0.1", false],
  [["app://game"], "app://other", "127.0.0.1", false],
  ["*", "null", "127.0.0.1", true],
  [async () => true, "https://game.example", "127.0.0.1", false],
])("origins %s, a page at %s, a server on %s: %s", (origins, origin, localAddress, isAllowed) => {
  const request = { headers: { origin, host: "game.example:8080" }, socket: { localAddress } };
  expect(isOriginAllowed(request, origins)).toBe(isAllowed);
});

test("a full server turns clients away until there is room", async () => {
  const { url } = await startServer({ maxConnections: 1 });
  const first = startClient(url);
  await first.connection.ready;
  const second = startClient(url);
  await until(() => second.ends.length > 0);
  expect(second.ends[0]).toEqual(["connection-failed", true]);
  first.connection.close();
  await second.connection.ready;
});

test("onJoin sets what a client watches before anything is sent, and kick sends it away", async () => {
  const { url, server, authority, left } = await startServer({ onJoin: (peer) => peer.watch(["near"]) });
  const [near] = ["near", "far"].map((group) => authority.spawn(group, { group }).play("idle", { loop: true }));
  const { replica, connection, ends } = startClient(url);
  await seen(replica, near);
  expect(replica.host("far").inView).toBe(false);
  server.kick(connection.id, "é".repeat(200));
  await until(() => connection.state === "closed");
  expect([ends, left]).toEqual([[["refused", false]], [[connection.id, "kicked"]]]);
});

test("closing a peer drops its socket, and the client comes back", async () => {
  const { url, server, authority, left } = await startServer();
  const { replica, connection, ends } = startClient(url);
  const id = await connection.ready;
  server.peers.get(id).close();
  await seen(replica, authority.host("knight").play("idle", { loop: true }));
  expect([left, ends]).toEqual([[[id, "closed"]], [["connection-lost", true]]]);
});

test("an onJoin that throws drops only that connection", async () => {
  let joins = 0;
  const onJoin = () => {
    if (++joins === 1) throw new Error("no map");
  };
  const { url, errors, left, walk } = await startServer({ onJoin });
  await seen(startClient(url).replica, walk);
  expect([errors[0].message, left[0][1]]).toEqual(["onJoin failed: no map", "failed"]);
});

/** A server that takes its next connections to come from the given addresses, though all are on loopback. */
async function serverReachedFrom(addresses) {
  const server = await startHttp();
  server.on("connection", (socket) => Object.defineProperty(socket, "remoteAddress", { value: addresses.shift() }));
  return startServer({ server, maxConnectionsPerAddress: 2 });
}

test.each([
  [
    "one public address",
    ["203.0.113.7", "::ffff:203.0.113.7", "203.0.113.7", "203.0.113.8"],
    [true, true, false, true],
  ],
  [
    "one IPv6 subscriber",
    ["2001:db8::1", "2001:db8:0:0:5::", "2001:db8::3", "2001:db8:0:1::"],
    [true, true, false, true],
  ],
  ["a proxy on a private network", ["10.0.0.2", "10.0.0.2", "10.0.0.2"], [true, true, true]],
])("maxConnectionsPerAddress, for %s", async (_, addresses, expected) => {
  const { url } = await serverReachedFrom([...addresses]);
  const accepted = [];
  for (const _ of addresses) {
    const opened = await plainSocket(url).catch(() => undefined);
    accepted.push(opened !== undefined);
    // Hanging up does not give the place back at once.
    opened?.socket.close();
    await opened?.closed;
  }
  expect(accepted).toEqual(expected);
});

test("a client that hangs up while identify runs keeps its place until that ends", async () => {
  const waiting = [];
  const identify = ({ socket }) => new Promise((resolve) => waiting.push({ socket, resolve }));
  const { url } = await startServer({ identify, maxConnections: 1 });
  const first = plainSocket(url).catch(() => {});
  (await until(() => waiting[0])).socket.destroy();
  await first;
  await expect(plainSocket(url)).rejects.toThrow("503");
  waiting[0].resolve("ann");
  startClient(url);
  await until(() => waiting.length === 2);
});
