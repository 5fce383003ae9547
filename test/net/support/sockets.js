import { once } from "node:events";
import { createServer } from "node:http";
import { Authority } from "playhead";
import { connect } from "playhead/ws";
import { serve } from "playhead/ws-server";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { catalog, liveReplica } from "./world.js";

/** A served authority in which a knight walks. `left` lists who left and why, and `errors` what was reported. */
export async function startServer(options = {}, authority = new Authority({ catalog })) {
  const walk = authority.host("knight")?.track("base") ?? authority.spawn("knight").play("walk", { loop: true });
  const [left, errors] = [[], []];
  const server = await serve(authority, {
    port: options.server ? undefined : 0,
    onLeave: ({ client }, reason) => left.push([client, reason]),
    onError: (error) => errors.push(error),
    ...options,
  });
  onTestFinished(() => server.close().catch(() => {}));
  return { authority, server, url: server.url, walk, left, errors };
}

/** `ends` lists each end of a line as [code, willRetry], and `sockets` each socket that was made. */
export function startClient(url, { replica = liveReplica(), headers, ...options } = {}) {
  const [ends, sockets] = [[], []];
  const connection = connect(replica, url, {
    minDelay: 0.02,
    maxDelay: 0.1,
    onClose: (error, willRetry) => ends.push([error.code, willRetry]),
    createSocket: (address, protocols) => sockets[sockets.push(new WebSocket(address, protocols, { headers })) - 1],
    ...options,
  });
  onTestFinished(() => connection.close());
  return { replica, connection, ends, sockets };
}

export async function startHttp(listener) {
  const http = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, "listening");
  return http;
}

export async function plainSocket(url, protocols) {
  const socket = new WebSocket(url, protocols);
  const messages = [];
  socket.on("message", (data, isBinary) => messages.push(isBinary ? data : String(data)));
  const closed = new Promise((resolve) => socket.on("close", resolve));
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  return { socket, messages, closed };
}

export const httpUrl = (url, path) => new URL(path, url.replace("ws", "http")).href;
