import type { Limits } from "../base/limits.ts";
import { checkClipInfo } from "../catalog/clip-info.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { type Entry, readEntry } from "./entry-reader.ts";
import { DOWN, REFUSALS } from "./format.ts";
import { knownPartOf, readSections } from "./growth.ts";
import type { Answer } from "./messages.ts";
import { readHeader } from "./packet.ts";
import { malformed, type Reader } from "./reader.ts";
import { RUN_BYTES, TICKS_PER_SECOND } from "./writer.ts";

export interface PinEntry {
  readonly index: number;
  /** Of the catalog, when this pin was last published. */
  readonly revision: number;
  readonly isCurrent: boolean;
  readonly clip: ClipInfo;
}

/** A packet from the authority, read whole before anything acts on it. */
export interface DownPacket {
  /** When it was sent, on the authority's clock. */
  readonly sentAt: number;
  welcome?: { run: number; pinCount: number; features: number };
  pong?: { ping: number; held: number };
  /** Only a packet that carries state has a number, and is acknowledged. */
  state?: { number: number; flags: number };
  readonly pins: PinEntry[];
  readonly answers: Answer[];
  readonly entries: Entry[];
}

/** Undefined for a packet of another connection. `run` is that of the last welcome. */
export function readDownPacket(
  bytes: Uint8Array,
  tag: number,
  run: number,
  limits: Readonly<Limits>,
): DownPacket | undefined {
  const header = readHeader(bytes);
  const { input } = header;
  const stamp = input.uint();
  const packet: DownPacket = { sentAt: stamp / TICKS_PER_SECOND, pins: [], answers: [], entries: [] };
  if (!input.hasMore) throw malformed("it has no section");
  readSections(input, (section, body) => {
    const basis = { run: packet.welcome?.run ?? run, stamp, limits };
    if (section === DOWN.welcome)
      packet.welcome = {
        run: body.fixed(RUN_BYTES),
        pinCount: body.uint(limits.clipVersions),
        features: body.hasMore ? body.uint() : 0,
      };
    else if (section === DOWN.pong) packet.pong = { ping: body.byte(), held: body.uint() / TICKS_PER_SECOND };
    else if (section === DOWN.state) packet.state = { number: body.uint(), flags: body.byte() };
    else if (section === DOWN.pins) while (body.hasMore) packet.pins.push(readPin(body, limits));
    else if (section === DOWN.answers) while (body.hasMore) packet.answers.push(readAnswer(body.byte(), body.nested()));
    else if (section === DOWN.hosts) while (body.hasMore) packet.entries.push(readEntry(body, basis));
    else return false;
    return true;
  });
  return header.tag === tag ? packet : undefined;
}

function readPin(input: Reader, limits: Readonly<Limits>): PinEntry {
  const index = input.uint(limits.clipVersions);
  const head = input.uint();
  return {
    index,
    revision: Math.floor(head / 2),
    isCurrent: head % 2 === 1,
    clip: checkClipInfo(knownPartOf(input.json(), limits), limits),
  };
}

export function readAnswer(code: number, input: Reader): Answer {
  const number = input.uint();
  if (code === 0) return { number, outcome: { ok: true } };
  if (code === 1) {
    const identity = { run: input.fixed(RUN_BYTES), hostNumber: input.uint(), epoch: input.uint() };
    return { number, outcome: { ok: true }, identity };
  }
  // A reason from a later version is still a refusal.
  const reason = REFUSALS[code - 2] ?? "denied";
  const detail = input.text();
  return { number, outcome: detail ? { ok: false, reason, detail } : { ok: false, reason } };
}
