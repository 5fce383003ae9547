import { describeCause, PlayheadError } from "../../../base/errors.ts";
import type { Replica } from "../../../replica/replica.ts";
import type { Channel } from "../../../wire/types.ts";
import { connectWithTimer } from "../../hidden-tab.ts";
import { checkKey, keyOf } from "../../key.ts";
import { aReplica, between, callback, checkOptions, seconds, withMethods } from "../../options.ts";
import { RetryPolicy } from "../../retries.ts";
import { checkColyseusVersion } from "../version.ts";
import { JoinFailures } from "./join-failures.ts";
import { leaveRoom, Seat } from "./seat.ts";
import type { ClientRoom, ConnectRoomOptions, RoomConnection } from "./types.ts";

function checkRoom(room: unknown, what: string): void {
  checkColyseusVersion(room, "@colyseus/sdk");
  withMethods("a joined Room of @colyseus/sdk 0.18 (await the join)", "sendBytes", "onReconnect")(room, what);
}

/**
 * Connects a replica to a Colyseus room that called `serveRoom`, and again after each of the SDK's reconnects.
 * Given a function that joins, it also calls that again whenever the room is lost, as when its process dies.
 *
 * @example
 * connectRoom(replica, await client.joinOrCreate("game"));
 * connectRoom(replica, () => client.joinOrCreate("game", { map: "forest" }));
 */
export function connectRoom<Content, Room extends ClientRoom>(
  replica: Replica<Content>,
  room: Room | (() => Promise<Room>),
  options: ConnectRoomOptions<Room> = {},
): RoomConnection<Room> {
  aReplica(replica, "The first argument of connectRoom");
  checkOptions(options, "connectRoom", {
    key: checkKey,
    onRoom: callback,
    onOpen: callback,
    onClose: callback,
    rejoinAfter: between(0, 3600),
    timeout: seconds,
    minDelay: seconds,
    maxDelay: seconds,
  });
  const join = typeof room === "function" ? room : undefined;
  if (!join) checkRoom(room, "The second argument of connectRoom");
  const { key = keyOf(replica), rejoinAfter = 1, timeout = 10 } = options;

  const retries = new RetryPolicy(options);
  const failures = new JoinFailures();
  let state: RoomConnection["state"] = "connecting";
  let id: string | undefined;
  let current: { room: Room; seat: Seat } | undefined;
  /** The wait for the next join, or for the answer to one. A join that finds another timer here is not wanted. */
  let timer: ReturnType<typeof setTimeout> | undefined;

  function stopJoining(): void {
    clearTimeout(timer);
    timer = undefined;
  }

  function vacate(): void {
    current?.seat.close();
    current = undefined;
  }

  function sit(room: Room): void {
    stopJoining();
    vacate();
    const link = (channel: Channel) => connectWithTimer(replica, channel);
    current = { room, seat: new Seat(room, { key, timeout, ownsRoom: join !== undefined, link, opened, ended }) };
    queueMicrotask(() => options.onRoom?.(room));
  }

  async function attempt(): Promise<void> {
    const giveUp = (code: string, why: string, cause?: unknown) => {
      if (timer !== mine) return;
      stopJoining();
      ended(new PlayheadError(code, `The room could not be joined: ${why}`, { cause }), "attempt");
    };
    const mine = setTimeout(() => giveUp("connection-failed", `no answer came within ${timeout} s`), timeout * 1000);
    timer = mine;
    let joined: Room | undefined;
    try {
      joined = (await join?.()) as Room;
      checkRoom(joined, "The result of the function");
      failures.reset();
      if (timer === mine) sit(joined);
      else leaveRoom(joined);
    } catch (cause) {
      const isTooOld = cause instanceof PlayheadError && cause.code === "unsupported";
      if (isTooOld) joined?.leave();
      const code = failures.isRefusal(cause) ? "refused" : "connection-failed";
      giveUp(isTooOld ? "unsupported" : code, describeCause(cause), cause);
    }
  }

  function opened(client: string): void {
    stopJoining();
    state = "open";
    id = client;
    retries.opened(client);
    options.onOpen?.(client);
  }

  function ended(error: PlayheadError, lost: "link" | "socket" | "room" | "attempt"): void {
    const willRetry = retries.allows(error) && (lost !== "room" || join !== undefined);
    if (lost === "room") vacate();
    if (!willRetry) close(error);
    else {
      state = "connecting";
      const isJoinDue = join && lost !== "link" && timer === undefined;
      if (isJoinDue) timer = setTimeout(attempt, ((lost === "socket" ? rejoinAfter : 0) + retries.nextDelay()) * 1000);
    }
    options.onClose?.(error, willRetry);
  }

  function close(error: PlayheadError): void {
    state = "closed";
    stopJoining();
    vacate();
    retries.gaveUp(error);
  }

  if (join) attempt();
  else sit(room as Room);
  return {
    get state() {
      return state;
    },
    get id() {
      return id;
    },
    get room() {
      return current?.room;
    },
    key,
    ready: retries.ready,
    close: () => close(new PlayheadError("closed", "The connection was closed before the room accepted it.")),
  };
}
