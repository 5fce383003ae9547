import { UP } from "../wire/format.ts";
import { writeHeader } from "../wire/packet.ts";
import { Writer } from "../wire/writer.ts";

/**
 * What a client sends as soon as it has a link. A server gives up a link that stays without a packet, and a replica
 * sends its first one in `update()`, which a hidden tab does not call. An authority ignores a ping before the hello.
 */
export function firstPacket(): Uint8Array<ArrayBuffer> {
  const out = new Writer();
  writeHeader(out, 0);
  out.section(UP.ping, () => out.byte(0));
  return out.take() as Uint8Array<ArrayBuffer>;
}
