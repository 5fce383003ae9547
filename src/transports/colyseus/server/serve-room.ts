import { Authority } from "../../../authority/authority.ts";
import { PlayheadError } from "../../../base/errors.ts";
import { Reporter } from "../../reporter.ts";
import { CloseCode, JoinErrorCode } from "../close-codes.ts";
import { CONTROL, PACKET, PACKET_PART, type Request } from "../messages.ts";
import { Links } from "./links.ts";
import { isBeingCreated, onRoomEnd } from "./room-life.ts";
import { Saver, type SaverHooks } from "./saver.ts";
import { resolveSettings } from "./settings.ts";
import { Store } from "./store.ts";
import { takeOver } from "./take-over.ts";
import type { RoomClient, RoomServer, ServeRoomOptions, ServerRoom } from "./types.ts";

/** How often departures are looked for when the room ticks the authority itself. */
const SWEEPS_PER_SECOND = 20;

/** Why a room may fail to start now and succeed later, so that its clients should keep trying. */
const PASSING_FAILURES = ["save-unavailable", "room-in-use", "closed"];

const served = new WeakSet<object>();

/**
 * Runs an authority in a Colyseus room, on the room's own connections and beside its Schema state, until the room ends.
 * It rejects with an error that Colyseus can pass on to the client, whose `cause` is the `PlayheadError`.
 *
 * @example
 * class Game extends Room {
 *   async onCreate() {
 *     const { authority } = await serveRoom(this, { catalog });
 *     authority.spawn("knight").play("idle", { loop: true });
 *   }
 * }
 */
export async function serveRoom<Client extends RoomClient>(
  room: ServerRoom<Client>,
  options: ServeRoomOptions<Client>,
): Promise<RoomServer> {
  try {
    return await start(room, options);
  } catch (cause) {
    if (!(cause instanceof PlayheadError)) throw cause;
    // Colyseus makes the code of what `onCreate` throws the HTTP status. A word becomes 200, and the message is lost.
    const code = PASSING_FAILURES.includes(cause.code) ? JoinErrorCode.unavailable : JoinErrorCode.unhandled;
    throw Object.assign(new Error(cause.message, { cause }), { code });
  }
}

async function start<Client extends RoomClient>(
  room: ServerRoom<Client>,
  options: ServeRoomOptions<Client>,
): Promise<RoomServer> {
  const settings = resolveSettings(room, options);
  const { save, tickRate } = settings;
  // Made first, so that bad options are refused before anything is claimed in Redis.
  const empty = new Authority(settings.authority);
  if (served.has(room)) throw new PlayheadError("bad-argument", "serveRoom was already called for this room");
  const reporter = new Reporter(undefined, settings.onError);

  let stopping: Promise<void> | undefined;
  let stop = async () => {};
  onRoomEnd(room, () => (stopping ??= stop()));
  served.add(room);
  const store = save && new Store(save.redis, room.roomName, save.key, save.lease, save.keepFor);
  const restored =
    store &&
    (await takeOver(store, save, settings.authority, reporter).catch((error) => {
      served.delete(room);
      throw error;
    }));
  if (stopping) throw new PlayheadError("closed", "The room ended while it waited for its saves.");

  const authority = restored ?? empty;
  const links = new Links(authority, settings, reporter);
  let isRunning = true;
  room.onMessage(
    CONTROL,
    ((client: Client, request?: Request) => isRunning && links.request(client, request)) as never,
  );
  room.onMessageBytes(PACKET, links.receive.bind(links) as never);
  room.onMessageBytes(PACKET_PART, links.receivePart.bind(links) as never);
  const tick = () => {
    links.keepOnly(room.clients);
    links.endMute();
    if (tickRate > 0) reporter.guard("authority.update", () => authority.update());
  };
  const ticker = setInterval(tick, 1000 / (tickRate || SWEEPS_PER_SECOND));

  function giveWay(): void {
    if (stopping) return;
    // Colyseus cannot disconnect a room during `onCreate`.
    if (isBeingCreated(room)) setTimeout(giveWay, 1000 / SWEEPS_PER_SECOND);
    // With this code its clients look for the room again, and find the copy that took over.
    else reporter.guard("room.disconnect", () => room.disconnect(CloseCode.serverShutdown));
  }

  const hooks: SaverHooks = {
    snapshot: () => authority.save(),
    isUnfinished: () => isBeingCreated(room),
    fenced: giveWay,
    // The room's listing went too. Without it newcomers would try to create the room, and be refused.
    dataLost: () => reporter.guard("room.setMatchmaking", () => room.setMatchmaking({})),
  };
  const saver = store && new Saver(store, save, hooks, reporter);
  stop = async () => {
    isRunning = false;
    clearInterval(ticker);
    const saved = saver?.close();
    // Deferred, so that an `onLeave` that ends the room finds it already stopping.
    await Promise.resolve().then(() => links.keepOnly([]));
    await saved;
  };

  const noSaves = async () => {
    throw new PlayheadError("bad-argument", "This room does not save. Give serveRoom the option save.");
  };
  return {
    authority,
    restored: restored !== undefined,
    peers: links.peers,
    save: saver ? () => saver.save() : noSaves,
    forget: saver ? () => saver.forget() : noSaves,
  };
}
