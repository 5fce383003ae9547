import type { Duplex } from "node:stream";
import * as ws from "ws";

/** `ws` exports its framing, but its types leave that out. */
interface Framing {
  Sender: { frame(data: Uint8Array, options: typeof BINARY): Uint8Array[] };
}

const BINARY = { fin: true, opcode: 2, mask: false, readOnly: true, rsv1: false };
const { Sender } = ws as unknown as Framing;

/** The last frame, if its socket is done with it. Clients that see the same get packets of one size, and share it. */
let spare: Buffer | undefined;
let sparePacketBytes = 0;

/**
 * Sends a copy of the packet as a binary message. `WebSocket.send` would make two writes of it, which costs more.
 * A stream that is no `net.Socket` may pass a buffer on, and so keep it after the write.
 */
export function writeFrame(stream: Duplex, isSocket: boolean, packet: Uint8Array): void {
  let frame = packet.length === sparePacketBytes ? spare : undefined;
  if (frame) frame.set(packet, frame.length - packet.length);
  else frame = Buffer.concat(Sender.frame(packet, BINARY));
  spare = undefined;
  stream.write(frame);
  if (stream.writableLength > 0 || !isSocket) return;
  spare = frame;
  sparePacketBytes = packet.length;
}
