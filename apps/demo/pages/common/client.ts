import { type Evaluator, Replica, type ReplicaOptions } from "playhead";
import { clipLoader } from "playhead/baked";
import type { Clip } from "playhead/pose";
import { type Connection, connect } from "playhead/ws";
import { offerToInspector } from "./dock.ts";
import type { Game } from "./game.ts";
import type { Line } from "./line.ts";
import { now } from "./loop.ts";

export const loadClip = clipLoader("/baked/");

export interface Client {
  replica: Replica<Clip>;
  connection: Connection;
  close(): void;
}

export interface ClientOptions extends Partial<ReplicaOptions<Clip>> {
  /** Connects as the owner of the hosts that the server keeps for this page under that name. */
  as?: string;
  line?: Line;
  /** Offers it to the inspector under this name. */
  name?: string;
}

/** A real client: a replica with its own WebSocket, clock estimate and downloads. */
export function openClient(game: Game, { as, line, name, ...options }: ClientOptions = {}): Client {
  const replica = new Replica<Clip>({ load: loadClip, nowSeconds: now, ...options });
  replica.on("error", ({ code, message }) => console.warn(`${code}: ${message}`));
  if (name) offerToInspector(name, replica);
  const url = async () => `/${game.room}/playhead${as ? `?as=${as}&token=${(await game.welcome).token}` : ""}`;
  const connection = connect(replica, url, { intercept: line?.intercept });
  return {
    replica,
    connection,
    close() {
      connection.close();
      replica.dispose();
    },
  };
}

/** What an evaluator was last given on one track: the newest playback, and how far into its clip. */
export interface Shown {
  id: string;
  time: number;
}

/** Reports what is really handed to `evaluator`, as opposed to what the playback says of itself. */
export function watched(evaluator: Evaluator<Clip>, track: string, see: (shown?: Shown) => void): Evaluator<Clip> {
  return {
    key: evaluator.key,
    check: (clip) => evaluator.check?.(clip),
    present(layers) {
      evaluator.present(layers);
      const layer = layers.findLast((each) => each.track === track);
      see(layer?.playback && { id: layer.playback.id, time: layer.time });
    },
  };
}
