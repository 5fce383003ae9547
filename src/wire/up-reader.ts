import type { Json } from "../base/json.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { PACKET_WINDOW, REQUEST_TYPES, UP } from "./format.ts";
import type { Request, RequestBody, Target } from "./messages.ts";
import { readHeader } from "./packet.ts";
import { malformed, type Reader } from "./reader.ts";
import { RUN_BYTES, TICKS_PER_SECOND } from "./writer.ts";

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
  readonly requests: Request[];
}

export function readUpPacket(bytes: Uint8Array, limits: Readonly<Limits>): UpPacket {
  if (bytes?.length > limits.clientPacketBytes) {
    throw overLimit(`its size of ${bytes.length} bytes`, limits, "clientPacketBytes");
  }
  const { input, tag } = readHeader(bytes);
  const packet: UpPacket = { tag, requests: [] };
  if (!input.hasMore) throw malformed("it has no section");
  while (input.hasMore) {
    const section = input.byte();
    const body = input.nested();
    if (section === UP.hello) packet.instance = body.fixed(RUN_BYTES);
    else if (section === UP.ping) packet.ping = body.byte();
    else if (section === UP.echo) packet.echo = body.uint() / TICKS_PER_SECOND;
    else if (section === UP.ack)
      packet.ack = { newest: body.uint(), runs: body.list(() => body.uint(), PACKET_WINDOW) };
    else if (section === UP.requests) {
      packet.lowestLive = body.uint(2 ** 48);
      while (body.hasMore) packet.requests.push(readRequest(body.byte(), body.nested()));
    }
  }
  return packet;
}

export function readRequest(code: number, input: Reader): Request {
  return {
    number: input.uint(),
    hostId: input.text(),
    hostNumber: input.uint(),
    at: input.number(),
    body: readBody(code, input),
  };
}

function readBody(code: number, input: Reader): RequestBody | undefined {
  const type = REQUEST_TYPES.at(code);
  if (type === undefined) return undefined;
  if (type === "play" || type === "queue") return { type, clip: input.text(), options: input.json() };
  const epoch = input.uint();
  const target: Target = epoch === 0 ? { request: input.uint() } : { epoch, run: input.fixed(RUN_BYTES) };
  switch (type) {
    case "seek":
      return { type, target, time: input.number() };
    case "setSpeed":
      return { type, target, speed: input.number() };
    case "setWeight":
      return { type, target, weight: input.nonNegative(), fade: input.nonNegative() };
    case "setBlend":
      return { type, target, at: input.list(() => input.float32(), 2), fade: input.nonNegative() };
    case "stop": {
      const fade = input.number();
      return { type, target, fade: fade < 0 ? undefined : fade };
    }
    case "claim":
      return {
        type,
        target,
        ordinal: input.uint(),
        cycle: input.int(),
        time: input.number(),
        payload: readPayload(input),
      };
    default:
      return { type, target, reason: input.text(), byClient: true };
  }
}

function readPayload(input: Reader): Json | undefined {
  const text = input.text();
  return text === "" ? undefined : JSON.parse(text);
}
