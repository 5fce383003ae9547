import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { connectRoom, serveRoom } from "playhead/colyseus";
import { afterAll, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { installManifest } from "../../../scripts/install-manifest.mjs";
import { catalog, liveReplica } from "./world.js";

globalThis.WebSocket ??= WebSocket;
// The SDK narrates each attempt to reconnect.
console.info = () => {};

export const require = createRequire(`${installManifest("examples/cluster")}/`);
export const { Room, matchMaker, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { Client } = require("@colyseus/sdk");

const http = createServer();
const logger = { ...console, error() {} };
const transport = new WebSocketTransport({ server: http });
export const server = new Server({ transport, greet: false, gracefullyShutdown: false, logger });
await Promise.all([once(http, "listening"), server.listen(0, "127.0.0.1")]);
afterAll(() => server.gracefullyShutdown(false));

export const sdk = new Client(`http://127.0.0.1:${http.address().port}`);

let types = 0;

/**
 * A new room type that calls `serveRoom`. `rooms` lists its instances, each with `served`, `walk` and `errors`.
 * `Base` may have a method `fill`, which `onCreate` awaits before it spawns the knight.
 */
export function defineRoom(options = {}, Base = Room) {
  const name = `type${++types}`;
  const rooms = [];
  class Served extends Base {
    errors = [];

    async onCreate() {
      this.served = await serveRoom(this, { catalog, onError: (error) => this.errors.push(error), ...options });
      const { authority, restored } = this.served;
      await this.fill?.();
      if (!restored) authority.spawn("knight").play("walk", { loop: true });
      this.walk = authority.host("knight").track("base");
      rooms.push(this);
    }
  }
  server.define(name, Served);
  onTestFinished(() => Promise.all(rooms.map((room) => room.disconnect())));
  return { name, rooms, join: (joinOptions) => sdk.joinOrCreate(name, joinOptions) };
}

/** `ends` lists each end of a link or an attempt as [code, willRetry]. */
export function startPlayer(room, { replica = liveReplica(), ...options } = {}) {
  const ends = [];
  const onClose = (error, willRetry) => ends.push([error.code, willRetry]);
  const connection = connectRoom(replica, room, { minDelay: 0.02, maxDelay: 0.1, onClose, ...options });
  onTestFinished(() => connection.close());
  return { replica, connection, ends };
}
