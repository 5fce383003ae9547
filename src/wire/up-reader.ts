import { type Limits, overLimit } from "../base/limits.ts";
import { PACKET_WINDOW, UP } from "./format.ts";
import { readSections } from "./growth.ts";
import type { Request } from "./messages.ts";
import { readHeader } from "./packet.ts";
import type { Reader } from "./reader.ts";
import { malformed } from "./reader.ts";
import { readRequest } from "./request-codecs.ts";
import { RUN_BYTES, TICKS_PER_SECOND } from "./writer.ts";

/** A request, and the bytes that it took in its packet. */
export interface SizedRequest {
  readonly request: Request;
  readonly bytes: number;
}

/** A packet from a replica, read whole before anything acts on it. */
export interface UpPacket {
  readonly tag: number;
  /** Names the replica, whose request numbers go on across its connections. */
  instance?: number;
  ping?: number;
  /** The stamp of the latest packet that it got, plus how long it has held that. */
  echo?: number;
  /** Runs of packets counted down from `newest`: received, missing, received, and so on. */
  ack?: { newest: number; runs: number[] };
  /** Every request below this one is answered or given up. */
  lowestLive?: number;
  readonly requests: SizedRequest[];
}

export function readUpPacket(bytes: Uint8Array, limits: Readonly<Limits>): UpPacket {
  if (bytes?.length > limits.clientPacketBytes) {
    throw overLimit(`its size of ${bytes.length} bytes`, limits, "clientPacketBytes");
  }
  const { input, tag } = readHeader(bytes);
  const packet: UpPacket = { tag, requests: [] };
  if (!input.hasMore) throw malformed("it has no section");
  readSections(input, (section, body) => {
    if (section === UP.hello) packet.instance = body.fixed(RUN_BYTES);
    else if (section === UP.ping) packet.ping = body.byte();
    else if (section === UP.echo) packet.echo = body.uint() / TICKS_PER_SECOND;
    else if (section === UP.ack)
      packet.ack = { newest: body.uint(), runs: body.list(() => body.uint(), PACKET_WINDOW) };
    else if (section === UP.requests) {
      packet.lowestLive = body.uint(2 ** 48);
      while (body.hasMore) packet.requests.push(readSizedRequest(body.byte(), body.nested()));
    } else return false;
    return true;
  });
  return packet;
}

function readSizedRequest(tag: number, input: Reader): SizedRequest {
  const bytes = input.bytesLeft;
  return { request: readRequest(tag, input), bytes };
}
