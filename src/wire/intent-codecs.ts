import { checkObject, LARGEST_NUMBER } from "../base/checks.ts";
import { checkMask, LATE_BINDS, MASK_FIELDS } from "../catalog/options.ts";
import { placeholderPin } from "../catalog/pin.ts";
import type { Layering } from "../catalog/types.ts";
import { makeIntent } from "../playback/intent.ts";
import type { Intent } from "../playback/record.ts";
import { steadyRamp } from "../playback/record.ts";
import { needsUpdate, readBits } from "./growth.ts";
import type { Reader } from "./reader.ts";
import type { Basis, ReadBasis } from "./values.ts";
import { readName, readPlace, writePlace } from "./values.ts";
import type { Writer } from "./writer.ts";
import { RUN_BYTES } from "./writer.ts";

type Options = Omit<Intent, "pin">;

/** How one field of an intent travels. Its bit says that it is not the default, and then its value follows. */
interface OptionCodec<Value> {
  readonly bit: number;
  write(out: Writer, value: Value, basis: Basis): void;
  read(input: Reader, basis: ReadBasis): Value;
  /** For a value that needs no bit although it is not identical to the default. */
  isImplied?(value: Value): boolean;
}

const flag = (bit: number): OptionCodec<boolean> => ({ bit, write() {}, read: () => true });
const seconds = (bit: number): OptionCodec<number> => ({
  bit,
  write: (out, value) => out.number(value),
  read: (input) => input.nonNegative(),
});

/** The bit that stands in place of a count of cycles. */
const ENDLESS = 1;

/** Every field of an intent but its pin, in the order of the wire. */
const CODECS: { readonly [Key in keyof Options]: OptionCodec<Options[Key]> } = {
  hold: flag(2),
  track: { bit: 4, write: (out, track) => out.text(track), read: (input, { limits }) => readName(input, limits) },
  fadeIn: seconds(8),
  fadeOut: seconds(16),
  byClient: flag(32),
  start: {
    bit: 64,
    write: writePlace,
    read: (input, basis) => ({ ...DEFAULTS.start, ...readPlace(input, basis) }),
    isImplied: ({ cycle, time }) => cycle === 0 && time === 0,
  },
  speed: {
    bit: 128,
    write: (out, speed) => out.number(speed),
    read: (input, { limits }) => input.number(limits.speed),
  },
  cycles: {
    bit: 256,
    write: (out, cycles) => out.uint(cycles),
    read: (input) => Math.max(1, input.uint(LARGEST_NUMBER)),
    isImplied: (cycles) => cycles === Infinity,
  },
  weight: { bit: 512, write: (out, { to }) => out.number(to), read: (input) => steadyRamp(input.nonNegative()) },
  lateBind: {
    bit: 1024,
    write: (out, policy) => out.uint(LATE_BINDS.indexOf(policy)),
    read: (input) => LATE_BINDS[input.uint()] ?? needsUpdate("a new late-bind policy"),
  },
  missedAfter: seconds(2048),
  locked: flag(4096),
  priority: { bit: 8192, write: (out, priority) => out.number(priority), read: (input) => input.number() },
  mask: { bit: 16384, write: (out, mask) => out.json(mask), read: readMask },
  additive: flag(32768),
  run: { bit: 65536, write: (out, run) => out.fixed(run, RUN_BYTES), read: (input) => input.fixed(RUN_BYTES) },
  pingPong: flag(131072),
};

const ROWS = Object.entries(CODECS) as [keyof Options, OptionCodec<unknown>][];
const HIGHEST_BIT = Math.max(...ROWS.map(([, { bit }]) => bit));
const DEFAULTS: Options = makeIntent(placeholderPin(""), {}, 0, false);

/** Like plays share one intent, and comparing its fields by name is slow. */
const bitsOfIntents = new WeakMap<Intent, number>();

export function writeIntent(out: Writer, intent: Intent, basis: Basis): void {
  const bits = (bitsOfIntents.get(intent) ?? findBits(intent)) | (intent.run === basis.run ? 0 : CODECS.run.bit);
  out.uint(bits);
  if (bits > ENDLESS) for (const [key, codec] of ROWS) if (bits & codec.bit) codec.write(out, intent[key], basis);
}

/** But for the bit of its run, which depends on the reader. */
function findBits(intent: Intent): number {
  let bits = intent.cycles === Infinity ? ENDLESS : 0;
  for (const [key, codec] of ROWS) {
    if (key !== "run" && intent[key] !== DEFAULTS[key] && !codec.isImplied?.(intent[key])) bits |= codec.bit;
  }
  bitsOfIntents.set(intent, bits);
  return bits;
}

export function readIntent(input: Reader, basis: ReadBasis): Options {
  const bits = readBits(input, HIGHEST_BIT, "a new play option");
  const intent: Record<keyof Options, unknown> = { ...DEFAULTS, run: basis.run, cycles: bits & ENDLESS ? Infinity : 1 };
  for (const [key, codec] of ROWS) if (bits & codec.bit) intent[key] = codec.read(input, basis);
  return intent as Options;
}

function readMask(input: Reader, { limits }: ReadBasis): Layering["mask"] {
  const mask = checkObject(input.json(), "a mask");
  if (Object.keys(mask).some((key) => !MASK_FIELDS.includes(key))) needsUpdate("a new kind of mask");
  return checkMask(mask, "a mask", limits);
}
