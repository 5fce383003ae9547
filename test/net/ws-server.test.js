import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Authority } from "playhead";
import { registerMetrics, serve } from "playhead/ws-server";
import { Registry } from "prom-client";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { httpUrl, plainSocket, startClient, startHttp, startServer } from "./support/sockets.js";
import { catalog, seen, until, withCode } from "./support/world.js";

const get = async (url, path) => {
  const response = await fetch(httpUrl(url, path));
  return [response.status, await response.text()];
};

test("it listens on loopback, and a port in use is one clear line", async () => {
  const { url, authority } = await startServer();
  expect(url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/);
  const { port } = new URL(url);
  const error = await serve(authority, { port: Number(port) }).catch((error) => error);
  expect(error).toMatchObject(withCode("port-in-use"));
  expect(error.message).toMatch(new RegExp(`^Port ${port} .* in use.*$`));
});

test("it shares an HTTP server with its routes, its other sockets and another authority", async () => {
  const http = await startHttp((_, response) => response.end("mine"));
  const chat = new WebSocketServer({ noServer: true });
  http.on("upgrade", (request, socket, head) => {
    if (request.url === "/chat") chat.handleUpgrade(request, socket, head, (client) => client.send("chat"));
  });
  const worlds = [await startServer({ server: http }), await startServer({ server: http, path: "/cave" })];
  for (const { url, walk } of worlds) await seen(startClient(url).replica, walk);
  await expect(startServer({ server: http })).rejects.toMatchObject(withCode("path-in-use"));

  for (const { server } of worlds) await server.close();
  const { messages } = await plainSocket(new URL("/chat", worlds[0].url));
  expect(await until(() => messages[0])).toBe("chat");
  expect([await get(worlds[0].url, "/health"), http.listenerCount("upgrade")]).toEqual([[200, "mine"], 1]);
});

test("/metrics has the authority's figures, and /health turns 503 while it stops", async () => {
  let whileStopping;
  const beforeClose = async () => (whileStopping = await get(url, "/health"));
  const { url, walk, server, left } = await startServer({ metrics: true, beforeClose });
  const { replica } = startClient(url);
  await seen(replica, walk);
  await replica.host("knight").play("idle").confirmed;

  const [, metrics] = await get(url, "/metrics");
  expect(metrics).toMatch(/^playhead_peers 1$/m);
  expect(metrics).toMatch(/^playhead_playbacks 1$/m);
  expect(metrics).toMatch(/^playhead_sent_bytes_total [1-9]/m);
  expect(metrics).toMatch(/^playhead_tick_seconds_total 0\.\d/m);
  expect([await get(url, "/health"), (await get(url, "/other"))[0]]).toEqual([[200, "ok\n"], 404]);
  await Promise.all([server.close(), server.close()]);
  expect([whileStopping, left[0][1]]).toEqual([[503, "stopping\n"], "shutdown"]);
});

test("refusals are counted by reason, and authorities share a registry by name", async () => {
  const { url, authority } = await startServer(
    { identify: () => "ann" },
    new Authority({ catalog, authorize: () => false }),
  );
  authority.spawn("hero", { owner: "ann" });
  const registry = new Registry();
  registerMetrics(authority, registry, "forest");
  const remove = registerMetrics(new Authority({ catalog }), registry, "cave");
  const { replica } = startClient(url);
  await until(() => replica.host("hero").owned);
  await replica.host("hero").play("idle").confirmed;
  expect(await registry.metrics()).toContain('playhead_refusals_total{authority="forest",reason="denied"} 1\n');
  expect(await registry.metrics()).toContain('playhead_hosts{authority="cave"} 0\n');
  remove();
  expect(await registry.metrics()).not.toContain("cave");
});

test("onRequest gets the other routes, and one that throws is a 500", async () => {
  const onRequest = ({ url }, response) => (url === "/bad" ? Promise.reject(new Error("oops")) : response.end(url));
  const { url, errors } = await startServer({ onRequest });
  expect([await get(url, "/metrics"), await get(url, "/bad")]).toEqual([
    [200, "/metrics"],
    [500, ""],
  ]);
  expect(errors).toHaveLength(1);
});

test("on SIGTERM it saves, says goodbye and exits with 0, logging JSON lines", async () => {
  const program = `
    import { Authority, Catalog } from "playhead";
    import { serve } from "playhead/ws-server";
    const beforeClose = () => console.log('{"msg":"saved"}');
    await serve(new Authority({ catalog: new Catalog() }), { port: 0, log: true, exitOnSignal: true, beforeClose });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program], { cwd: import.meta.dirname });
  onTestFinished(() => child.kill("SIGKILL"));
  const logs = [];
  createInterface({ input: child.stdout }).on("line", (line) => logs.push(JSON.parse(line)));
  const { closed } = await plainSocket(await until(() => logs[0]?.url));
  child.kill("SIGTERM");
  expect(await Promise.all([closed, once(child, "close")])).toEqual([1001, [0, null]]);
  expect(logs.map(({ msg }) => msg).sort()).toEqual([
    "peer joined",
    "peer left",
    "saved",
    "serving",
    "stopped",
    "stopping",
  ]);
});

test.each([
  [{}, "needs a port"],
  [{ port: "8080" }, "port"],
  [{ port: 70_000 }, "port"],
  [{ port: 0, tickrate: 20 }, "tickRate"],
  [{ port: 0, origins: ["game.example"] }, "origins"],
  [{ server: () => {} }, "app.listen()"],
])("bad options are named: %o", async (options, name) => {
  await expect(serve(new Authority({ catalog }), options)).rejects.toThrow(name);
});
