import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Client } from "@colyseus/sdk";
import { Redis } from "ioredis";
import { pino } from "pino";
import { Authority, Catalog, Replica } from "playhead";
import { connectRoom, type RoomConnection, type RoomServer, serveRoom } from "playhead/colyseus";
import { connect } from "playhead/ws";
import { registerMetrics, serve } from "playhead/ws-server";
import { register } from "prom-client";
import { WebSocket } from "ws";

const catalog = new Catalog();
const State = schema({ score: t.uint8() }, "State");

export class Plain extends Room {
  async onCreate() {
    await serveRoom(this, { catalog });
  }
}

export class Game extends Room<{ state: InstanceType<typeof State> }> {
  state = new State();
  messages = { score: () => this.state.score++ };
  playhead!: RoomServer;

  async onCreate() {
    this.playhead = await serveRoom(this, {
      catalog,
      save: { key: "forest", redis: new Redis() },
      identify: (client) => client.auth.id,
      onJoin: (peer, client) => peer.watch(client.userData.groups),
    });
    registerMetrics(this.playhead.authority, register, this.roomId);
  }
}

const replica = new Replica({ load: async (clip) => clip.name });
const client = new Client();
export const given: RoomConnection = connectRoom(replica, await client.joinOrCreate("plain"));
export const joined = connectRoom(replica, () => client.joinOrCreate<Game>("game"), {
  onRoom: (room) => room.state.score.toFixed(),
});

const { url } = await serve(new Authority({ catalog }), { port: 0, log: pino() });
connect(replica, url, { createSocket: (address, protocols) => new WebSocket(address, protocols) });
