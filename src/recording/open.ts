import { badArgument, checkFinite } from "../base/checks.ts";
import { INSTANT } from "../base/clock.ts";
import { crc32 } from "../base/crc32.ts";
import { describeCause, PlayheadError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import { type Limits, resolveLimits } from "../base/limits.ts";
import { clamp } from "../base/numbers.ts";
import { checkOptionNames } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import type { Pin } from "../catalog/pin.ts";
import { advance } from "../playback/advance.ts";
import { hostTime } from "../playback/host-clock.ts";
import { layersOf } from "../playback/layers.ts";
import { playbackId, type Records } from "../playback/record.ts";
import { readEntry, type WholeEntry } from "../wire/entry-reader.ts";
import { applyPatches } from "../wire/patch.ts";
import { malformed, Reader } from "../wire/reader.ts";
import { RECORDING_BASIS, RECORDING_MAGIC, RECORDING_VERSION, SECTION } from "./format.ts";
import type { RecordedLayer, Recording } from "./types.ts";

/** A host from `at` until its next frame. It stays bytes until it is asked for, so a long recording costs little more than its file. */
interface Frame {
  readonly at: number;
  /** When its change took effect. That is before `at` if it was dated back past an earlier frame. */
  readonly since: number;
  readonly entry: Reader | undefined;
  /** What the host was spawned with. */
  readonly data: Json | undefined;
}

interface Shown {
  readonly epoch: number;
  readonly layer: RecordedLayer;
}

/**
 * Reads what `record` wrote. Give the `limits` that the authority had, if they were higher than the defaults.
 *
 * @example
 * const recording = openRecording(readFileSync("room.playhead"));
 * recording.layersAt("knight", 12.5);
 */
export function openRecording(bytes: Uint8Array | ArrayBuffer, options: { limits?: Partial<Limits> } = {}): Recording {
  const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!ArrayBuffer.isView(file)) throw badArgument("The recording", "a file's bytes", bytes);
  checkOptionNames(options, "openRecording", ["limits"]);
  const limits = resolveLimits(options.limits);
  try {
    return new OpenRecording(file, limits);
  } catch (cause) {
    throw new PlayheadError("bad-recording", `The recording cannot be opened: ${describeCause(cause)}`, { cause });
  }
}

class OpenRecording implements Recording {
  readonly catalog: Catalog;
  duration = 0;
  truncated = false;
  readonly #limits: Readonly<Limits>;
  readonly #pins = new Map<number, Pin>();
  readonly #frames = new Map<string, Frame[]>();
  readonly #ids = new Map<number, string>();
  #start: number | undefined;
  /** The most by which any frame's `since` is before its `at`. */
  #furthestBack = 0;

  constructor(bytes: Uint8Array, limits: Readonly<Limits>) {
    this.#limits = limits;
    this.catalog = new Catalog([], { limits });
    if (RECORDING_MAGIC.some((byte, i) => bytes[i] !== byte)) throw malformed("it is not a Playhead recording");
    const version = bytes[RECORDING_MAGIC.length] ?? RECORDING_VERSION;
    if (version !== RECORDING_VERSION)
      throw malformed(`it has format version ${version}, which needs a later Playhead`);
    this.truncated = bytes.length <= RECORDING_MAGIC.length + 1;
    for (let at = RECORDING_MAGIC.length + 1; at < bytes.length && !this.truncated; ) {
      const end = at + 4 > bytes.length ? Infinity : at + 4 + new Reader(bytes, at).fixed(4);
      // A file system may fill the end of a crashed file with zeros, which read as an empty chunk.
      this.truncated =
        end === at + 4 ||
        end + 4 > bytes.length ||
        crc32(bytes.subarray(at + 4, end)) !== new Reader(bytes, end).fixed(4);
      if (!this.truncated) this.#readChunk(new Reader(bytes, at + 4, end));
      at = end + 4;
    }
  }

  hosts(time?: number): string[] {
    const instant = time === undefined ? undefined : this.#instant(time);
    const exists = (frames: Frame[]) => instant === undefined || frames[indexAt(frames, instant)]?.entry;
    return [...this.#frames].flatMap(([id, frames]) => (exists(frames) ? id : []));
  }

  dataOf(host: string, time?: number): Json | undefined {
    const frames = this.#frames.get(host) ?? [];
    return frames[time === undefined ? 0 : indexAt(frames, this.#instant(time))]?.data;
  }

  layersAt(host: string, time: number): RecordedLayer[] {
    const instant = this.#instant(time);
    const frames = this.#frames.get(host) ?? [];
    const index = indexAt(frames, instant);
    let shown = this.#shown(frames[index], instant);
    // A client's command is dated back on its own track, past what happened to the others meanwhile.
    for (let i = index + 1; i < frames.length && frames[i].at <= instant + this.#furthestBack; i++) {
      const { at, since } = frames[i];
      if (since > instant + INSTANT || !frames[index]?.entry) continue;
      const changed = changedPlaybacks(this.#shown(frames[i - 1], at), this.#shown(frames[i], at));
      const isChanged = ({ layer }: Shown) => changed.has(layer.playbackId);
      shown = [...shown.filter((each) => !isChanged(each)), ...this.#shown(frames[i], instant).filter(isChanged)];
    }
    return shown.sort((a, b) => a.epoch - b.epoch).map(({ layer }) => layer);
  }

  #instant(time: number): number {
    return (this.#start ?? 0) + clamp(checkFinite(time, "A time in a recording"), 0, this.duration);
  }

  #shown(frame: Frame | undefined, instant: number): Shown[] {
    if (!frame?.entry) return [];
    const entry = readEntry(frame.entry.copy(), { ...RECORDING_BASIS, limits: this.#limits }) as WholeEntry;
    const at = hostTime(entry.clock, instant);
    return advance(this.#recordsOf(entry, frame.at), at).flatMap((record) => {
      const { epoch, intent, phase: state } = record;
      const id = playbackId(intent.run, entry.number, epoch);
      return layersOf(record, at).map((layer) => ({ epoch, layer: { ...layer, playbackId: id, state } }));
    });
  }

  #recordsOf({ patches, clock }: WholeEntry, at: number): Records {
    return applyPatches([], patches, {
      pinAt: (index) => this.#pins.get(index),
      limits: this.#limits,
      at: hostTime(clock, at),
    });
  }

  #readChunk(input: Reader): void {
    while (input.hasMore) {
      const section = input.byte();
      const body = input.nested();
      if (section === SECTION.pin) this.#readPin(body);
      else if (section === SECTION.host) this.#readHost(body.number(), body);
      else if (section === SECTION.time) {
        const time = body.number();
        this.#start ??= time;
        this.duration = Math.max(this.duration, time - this.#start);
      }
    }
  }

  #readPin(input: Reader): void {
    const index = input.uint();
    if (this.#pins.has(index)) throw malformed("a pin comes twice");
    this.#pins.set(index, this.catalog.adopt(input.json()));
  }

  #readHost(at: number, input: Reader): void {
    const entry = readEntry(input.copy(), { ...RECORDING_BASIS, limits: this.#limits });
    if (entry.kind === "whole") {
      // So that a fault shows on opening, and not in the middle of scrubbing.
      this.#recordsOf(entry, at);
      this.#ids.set(entry.number, entry.id);
    }
    const id = this.#ids.get(entry.number);
    if (id === undefined || entry.kind === "delta") throw malformed("a host is not whole");
    const frames = this.#frames.get(id) ?? [];
    this.#frames.set(id, frames);
    const data = entry.kind !== "whole" ? undefined : entry.data !== undefined ? entry.data : frames.at(-1)?.data;
    const inOrder = Math.max(at, frames.at(-1)?.at ?? at);
    this.#furthestBack = Math.max(this.#furthestBack, inOrder - at);
    frames.push({ at: inOrder, since: at, entry: entry.kind === "whole" ? input : undefined, data });
  }
}

/** Of the frame that holds at `instant`; -1 before the first. */
function indexAt(frames: readonly Frame[], instant: number): number {
  let after = frames.length;
  for (let first = 0; first < after; ) {
    const middle = (first + after) >> 1;
    if (frames[middle].at <= instant + INSTANT) first = middle + 1;
    else after = middle;
  }
  return after - 1;
}

/** The ids of the playbacks that look otherwise in two pictures of one instant. */
function changedPlaybacks(before: readonly Shown[], after: readonly Shown[]): Set<string> {
  const looksOf = (shown: readonly Shown[]) =>
    new Map(
      shown.map(({ layer: { playbackId, content, state, time, weight } }) => [
        [playbackId, content.name, state, time.toFixed(6), weight.toFixed(6)].join(),
        playbackId,
      ]),
    );
  const [old, fresh] = [looksOf(before), looksOf(after)];
  return new Set([...old, ...fresh].flatMap(([look, id]) => (old.has(look) && fresh.has(look) ? [] : id)));
}
