import * as v from "valibot";

export const FORMAT_VERSION = 1;
/** A time copied from a tool that shows milliseconds may be this far past the clip's end. */
export const ROUNDING = 0.0005;

const amount = v.pipe(v.number(), v.minValue(0), v.maxValue(1e9));
const fps = v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(1e9)));
const anything = v.optional(v.unknown());
// The catalog checks what is inside these two, as it does for clips published in code.
const rules = { defaults: anything, clientMay: anything };

export const MarkerEntry = v.strictObject({
  name: v.string(),
  time: v.optional(amount),
  frame: v.optional(amount),
  duration: v.optional(amount),
  frames: v.optional(amount),
  kind: v.optional(v.picklist(["cosmetic", "gameplay", "claim"])),
  data: anything,
});

export const ClipEntry = v.strictObject({
  fps,
  markers: v.optional(v.array(v.unknown())),
  ...rules,
  source: v.optional(v.string()),
  range: v.optional(v.array(amount)),
  rootMotion: anything,
  reference: anything,
});

export const RootMotionEntry = v.strictObject({
  joint: v.optional(v.string()),
  turn: v.optional(v.boolean()),
  vertical: v.optional(v.boolean()),
});

export const ReferenceEntry = v.strictObject({ clip: v.string(), time: v.optional(amount) });

export const ControlEntry = v.strictObject({ aim: anything, reach: anything, morph: anything, defaults: anything });

export const PointEntry = v.strictObject({ clip: v.string(), at: v.array(v.number()) });

export const BlendEntry = v.strictObject({ points: v.array(v.unknown()), sync: v.optional(v.string()), ...rules });

export const FileEntry = v.strictObject({
  $schema: v.optional(v.string()),
  formatVersion: v.optional(v.literal(FORMAT_VERSION)),
  fps,
  clips: anything,
  blendSpaces: anything,
  controls: anything,
  // Checked against the skeleton, as the option of that name is.
  humanoid: anything,
});
