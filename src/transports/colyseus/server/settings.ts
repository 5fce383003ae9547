import { checkObject } from "../../../base/checks.ts";
import { PlayheadError } from "../../../base/errors.ts";
import { DEFAULT_LIMITS } from "../../../base/limits.ts";
import { checkName } from "../../../base/names.ts";
import { aTickRate, between, callback, checkOptions, count, seconds, withMethods } from "../../options.ts";
import { checkColyseusVersion } from "../version.ts";
import type { RedisClient, RoomClient, SaveOptions, ServeRoomOptions, ServerRoom } from "./types.ts";

export type SaveSettings = Required<SaveOptions>;

/** Parts the room's options from the authority's, which the authority checks itself. */
export function resolveSettings<Client extends RoomClient>(room: ServerRoom, options: ServeRoomOptions<Client>) {
  checkColyseusVersion(room, "@colyseus/core");
  withMethods("a Room of @colyseus/core 0.18", "onMessageBytes", "disconnect")(room, "The first argument of serveRoom");
  checkObject(options, "The options of serveRoom");
  const { save, tickRate = 30, identify, onJoin, onLeave, onError, maxBuffered, timeout = 10, ...authority } = options;
  const own = { tickRate, identify, onJoin, onLeave, onError, maxBuffered, timeout };
  checkOptions(own, "serveRoom", {
    tickRate: aTickRate,
    identify: callback,
    onJoin: callback,
    onLeave: callback,
    onError: callback,
    maxBuffered: count,
    timeout: seconds,
  });
  return { ...own, authority, save: save === undefined ? undefined : resolveSave(room, save) };
}

function resolveSave(room: ServerRoom, save: SaveOptions): SaveSettings {
  checkOptions(save, "save", {
    key: () => {},
    redis: withMethods("an ioredis client", "evalBuffer"),
    interval: seconds,
    lease: seconds,
    keepFor: between(0.001, 1e9),
    timeout: seconds,
    onSave: callback,
  });
  const key = checkName(save.key, "save.key", DEFAULT_LIMITS);
  // RedisPresence has no call that checks and writes in one step, so its connection is used directly.
  const redis = save.redis ?? (room.presence as { pub?: RedisClient } | undefined)?.pub;
  if (typeof redis?.eval !== "function") {
    const advice = "Give the server a RedisPresence, or pass an ioredis client as save.redis.";
    throw new PlayheadError("bad-argument", `save needs Redis. ${advice}`);
  }
  const { interval = 1, lease = 3, keepFor = 86_400, timeout = 2, onSave = () => {} } = save;
  return { key, redis, interval, lease, keepFor, timeout, onSave };
}
