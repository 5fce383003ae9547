// The game's own messages: what is not animation does not go through Playhead.
import { randomUUID } from "node:crypto";
import type { Server } from "node:http";
import * as v from "valibot";
import { type WebSocket, WebSocketServer } from "ws";
import { isOriginAllowed } from "../../../src/transports/ws-server/origins.ts";
import { refuseUpgrade, routeUpgrades } from "../../../src/transports/ws-server/upgrades.ts";
import type { ToServer } from "../messages.ts";
import type { Room, Visitor } from "./room.ts";

const MAX_VISITORS = 64;
const MAX_UNSENT_BYTES = 256 * 1024;

const number = v.pipe(v.number(), v.minValue(-1e9), v.maxValue(1e9));
const Message: v.GenericSchema<string, ToServer> = v.pipe(
  v.string(),
  v.parseJson(),
  v.variant("type", [
    v.object({ type: v.literal("ping"), sent: number }),
    v.object({ type: v.literal("play"), clip: v.string() }),
    v.object({ type: v.literal("publish") }),
    v.object({ type: v.literal("dance") }),
    v.object({ type: v.literal("move"), at: number, x: number, z: number, heading: number }),
  ]),
);

interface SideChannel {
  /** By the secret that each page's replicas connect with. */
  readonly visitors: ReadonlyMap<string, Visitor>;
  close(): void;
}

export function openSideChannel(http: Server, path: string, room: Room, report: (error: unknown) => void): SideChannel {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 2048 });
  const visitors = new Map<string, Visitor>();

  function admit(socket: WebSocket): void {
    const token = randomUUID();
    const visitor: Visitor = {
      id: randomUUID().slice(0, 8),
      send(message) {
        if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
        else socket.send(JSON.stringify(message));
      },
    };
    visitors.set(token, visitor);
    visitor.send({ type: "welcome", id: visitor.id, token });
    room.join(visitor);
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      visitors.delete(token);
      room.leave(visitor);
    });
    socket.on("message", (data) => {
      const { success, output: message } = v.safeParse(Message, String(data));
      try {
        if (!success) socket.close(1008, "not a message of this demo");
        else if (message.type === "ping") visitor.send({ type: "pong", sent: message.sent, now: room.authority.now() });
        else room.hear(visitor, message);
      } catch (error) {
        report(error);
      }
    });
  }

  const unroute = routeUpgrades(http, path, (request, socket, head) => {
    if (!isOriginAllowed(request, undefined)) refuseUpgrade(socket, 403);
    else if (visitors.size >= MAX_VISITORS) refuseUpgrade(socket, 503);
    else sockets.handleUpgrade(request, socket, head, admit);
  });
  return {
    visitors,
    close() {
      unroute();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
