// One process of the cluster. Usage: node server.mjs PORT REDIS_URL
import { Server } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import { RedisPresence } from "@colyseus/redis-presence";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Redis } from "ioredis";
import { WebSocket } from "ws";
import { World } from "./world.mjs";

// Colyseus needs this global to reconnect a client, and Node 20 has none.
globalThis.WebSocket ??= WebSocket;

const [port, redisUrl] = process.argv.slice(2);

// By default ioredis fails a command after some seconds without Redis. Colyseus does not catch that, and would exit.
const redis = new Redis(redisUrl, { maxRetriesPerRequest: null });

const server = new Server({
  transport: new WebSocketTransport(),
  presence: new RedisPresence(redis),
  driver: new RedisDriver(redis.duplicate().on("error", () => {})),
  publicAddress: `127.0.0.1:${port}`,
  greet: false,
});
server.define("world", World).filterBy(["map"]);
await server.listen(Number(port), "127.0.0.1");
console.log("listening");
