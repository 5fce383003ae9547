import { AT_START, type ChannelData, type ClipData } from "../pose/data.ts";

export const PATHS = ["translation", "rotation", "scale", "weights"] as const;
export const INTERPOLATIONS = ["LINEAR", "STEP", "CUBICSPLINE"] as const;

/** Numbers in one value of each path. A weights channel has one for each morph target. */
export const WIDTHS = { translation: 3, rotation: 4, scale: 3 } as const;

/** A cubic key holds a tangent on each side of its value. */
export function valuesPerKey(interpolation: ChannelData["interpolation"]): number {
  return interpolation === "CUBICSPLINE" ? 3 : 1;
}

/** What is wrong with a channel's numbers, as the rest of a sentence. Their counts must already agree. */
export function findBrokenKey({ path, interpolation, times, values }: ChannelData): string | undefined {
  for (let key = 0; key < times.length; key++) {
    if (!Number.isFinite(times[key])) return `has the time ${times[key]} at key ${key}`;
    if (key > 0 && times[key] < times[key - 1]) return `has times out of order at key ${key}`;
  }
  const stride = values.length / times.length;
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at])) return `has the value ${values[at]} at key ${Math.floor(at / stride)}`;
  }
  if (path !== "rotation") return undefined;
  for (let at = interpolation === "CUBICSPLINE" ? 4 : 0; at < values.length; at += stride) {
    if (!(values[at] || values[at + 1] || values[at + 2] || values[at + 3])) {
      return `has a quaternion of length 0 at key ${Math.floor(at / stride)}`;
    }
  }
  return undefined;
}

/** A channel that never changes, as one key. Exporters write many of these. */
export function withoutRepeats(channel: ChannelData): ChannelData {
  const { node, occurrence, path, morph, interpolation, times, values } = channel;
  const width = values.length / times.length;
  if (interpolation === "CUBICSPLINE") return channel;
  for (let at = width; at < values.length; at++) if (values[at] !== values[at - width]) return channel;
  return { node, occurrence, path, morph, interpolation: "LINEAR", times: AT_START, values: values.slice(0, width) };
}

/** A clip file lists the channels of a reference pose after the clip's own. */
export function splitReference(all: ChannelData[], count = 0): Pick<ClipData, "channels" | "reference"> {
  return count === 0 ? { channels: all } : { channels: all.slice(0, -count), reference: all.slice(-count) };
}
