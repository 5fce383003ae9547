// What a crowd's shaders read. A texel is four floats.
import { BOX_FLOATS } from "../../../pose/palette.ts";

/** Where things start in a member's record, in floats. Its morph weights follow its joints. */
export const RECORD = {
  /** The top three rows of its matrix within the crowd. */
  place: 0,
  tint: 12,
  /** From here on it is what a `Palette` writes. */
  box: 16,
  joints: 16 + BOX_FLOATS,
} as const;

/** The width and height, in texels, that WebGL 2 promises on every device. */
export const TEXTURE_SIZE = 2048;
