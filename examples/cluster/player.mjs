import { Client } from "@colyseus/sdk";
import { Replica } from "playhead";
import { connectRoom } from "playhead/colyseus";

/** A player with no screen. Taking `urls` in turn stands in for a load balancer. */
export function startPlayer(urls, map, options) {
  const replica = new Replica({ load: async (clip) => clip.name });
  let attempts = 0;
  const join = () => new Client(urls[attempts++ % urls.length]).joinOrCreate("world", { map });
  const connection = connectRoom(replica, join, options);
  const frames = setInterval(() => replica.update(), 16);

  return {
    replica,
    connection,
    /** The windmill here and on the authority, with the error in seconds. Undefined while out of a room. */
    async compare() {
      if (connection.state !== "open" || replica.metrics().connection !== "connected") return undefined;
      const truth = await connection.room.request("windmill", undefined, { timeout: 1000 }).catch(() => undefined);
      const shown = replica.host("windmill").track("base");
      if (!truth || !shown) return undefined;
      const since = Number(process.hrtime.bigint()) / 1e9 - truth.at;
      const apart = Math.abs(shown.time - truth.time - since) % shown.clip.duration;
      return { id: shown.id, trueId: truth.id, error: Math.min(apart, shown.clip.duration - apart) };
    },
    stop() {
      clearInterval(frames);
      connection.close();
    },
  };
}
