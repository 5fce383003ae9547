import type { Readable } from "node:stream";
import type { WebSocket } from "ws";
import { closeReason } from "../ws/framing.ts";

/** How long the other end has to answer a close frame. */
const GRACE_MS = 1000;
/** More than an honest client has on its way. One that sends more is no longer read from. */
const GRACE_BYTES = 16 * 1024;

/** Tells the client why, and ends the socket whether or not it answers. `stream` is what `socket` reads from. */
export function hangUp(socket: WebSocket, stream: Readable, code: number, reason: string): void {
  if (socket.readyState === socket.CLOSED) return;
  socket.close(code, closeReason(reason));
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > GRACE_BYTES) socket.pause();
  });
  const timer = setTimeout(() => socket.terminate(), GRACE_MS);
  socket.once("close", () => clearTimeout(timer));
}
