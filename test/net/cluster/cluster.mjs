import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { startPlayer } from "../../../examples/cluster/player.mjs";
import { startRedis, startServer } from "../../../examples/cluster/processes.mjs";

const { Redis } = createRequire(new URL("../../../examples/cluster/", import.meta.url))("ioredis");

const KEY = "playhead:1:world:forest";
/** The example's windmill takes ten minutes to turn, so a restart from 0 or from a stale save is far outside this. */
const IN_PHASE = 0.02;

export async function until(what, check, seconds = 20) {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Not within ${seconds} s: ${what}`);
    await sleep(25);
  }
}

/** Redis, two servers, and players in one room. */
export class Cluster {
  servers = [];
  players = [];

  constructor(redisProgram) {
    this.redisProgram = redisProgram;
  }

  /** The players come in through different servers. */
  async start(count = 2, options = {}) {
    this.redis = await startRedis(this.redisProgram);
    this.client = new Redis(this.redis.url, { maxRetriesPerRequest: null }).on("error", () => {});
    this.servers = await Promise.all([startServer(this.redis.url), startServer(this.redis.url)]);
    for (let i = 0; i < count; i++) await this.addPlayer(options);
    await this.inPhase();
    return this.players;
  }

  async addPlayer(options) {
    const urls = this.servers.map(({ url }) => url);
    const player = startPlayer(this.players.length % 2 ? urls.reverse() : urls, "forest", options);
    this.players.push(player);
    await until("a player is let in", () => player.connection.state === "open");
    return player;
  }

  /** The server that runs the room. */
  get holder() {
    return this.servers.find(({ pid }) => pid === this.players[0].connection.room.state.pid);
  }

  get other() {
    return this.servers.find((server) => server !== this.holder);
  }

  /** Waits until every player is in one room, in `server` if given, and shows the authority's playback at its time. */
  inPhase(server, seconds) {
    const check = async () => {
      const views = await Promise.all(this.players.map((player) => player.compare()));
      const rooms = this.players.map(({ connection }) => connection.room);
      const isTogether = rooms.every((room) => room && room.roomId === rooms[0].roomId);
      if (!isTogether || (server && rooms[0].state?.pid !== server.pid)) return false;
      return views.every((view) => view && view.id === view.trueId && view.error < IN_PHASE);
    };
    return until("the players are in phase", check, seconds);
  }

  field(name) {
    return this.client.hgetBuffer(KEY, name);
  }

  async damage(name) {
    const bytes = await this.field(name);
    bytes[bytes.length >> 1] ^= 0x10;
    await this.client.hset(KEY, name, bytes);
  }

  /** Waits for a save that was begun after this call. */
  async saved() {
    for (let i = 0; i < 2; i++) {
      const before = await this.field("latest");
      await until("the room saves", async () => {
        const latest = await this.field("latest");
        return latest && !(before && latest.equals(before));
      });
    }
  }

  async restartRedis() {
    this.redis = await startRedis(this.redisProgram, this.redis.port);
  }

  logs() {
    return this.servers.flatMap(({ pid, lines }) => lines.map((line) => `  ${pid}: ${line}`)).join("\n");
  }

  async stop() {
    for (const player of this.players) player.stop();
    this.client?.disconnect();
    await Promise.all([...this.servers, this.redis].map((child) => child?.stop()));
  }
}
