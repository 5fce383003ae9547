import { CloseCode } from "../close-codes.ts";
import type { ServerRoom } from "./types.ts";

/** Whether `onCreate` has yet to succeed. Colyseus shows that only by giving the room's listing its id. */
export function isBeingCreated(room: ServerRoom): boolean {
  const { _listing: listing } = room as { _listing?: { roomId?: string } };
  return listing !== undefined && listing.roomId === undefined;
}

/**
 * Calls `stop` when the room ends, leaving the room's own hooks to run as before. In a shutdown that is before the
 * clients are sent away: their leaving would empty the world, and they would be at the next copy ahead of the save.
 */
export function onRoomEnd(room: ServerRoom, stop: () => Promise<void>): void {
  const { onBeforeShutdown, disconnect, onDispose } = room;
  let isShuttingDown = false;
  room.onBeforeShutdown = () => {
    isShuttingDown = true;
    return onBeforeShutdown.call(room);
  };
  room.disconnect = (code) => {
    if (!isShuttingDown && code !== CloseCode.serverShutdown && code !== CloseCode.mayTryReconnect) {
      return disconnect.call(room, code);
    }
    // With no code, Colyseus would tell the clients that the leaving was meant, and they would not rejoin.
    return stop().then(() => disconnect.call(room, code ?? CloseCode.serverShutdown));
  };
  room.onDispose = async () => {
    try {
      await onDispose?.call(room);
    } finally {
      await stop();
    }
  };
}
