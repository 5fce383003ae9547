// Takes a clip's travel out of its keys, so that it plays in place.
import { PlayheadError, quote } from "../../base/errors.ts";
import { clamp } from "../../base/numbers.ts";
import type { TravelKey } from "../../catalog/types.ts";
import { withoutRepeats } from "../../files/keys.ts";
import type { Channel } from "../../pose/channel.ts";
import type { ChannelData } from "../../pose/data.ts";
import { keyTimes } from "../../pose/rig/key-times.ts";
import { invert, multiply, rotate, subtract, turnAbout, UP, type Vector } from "../../pose/rig/math.ts";
import { findCarrier, findCompanions } from "./carrier.ts";
import { Heading } from "./heading.ts";
import { portable, portableKeys } from "./keys.ts";
import { intoSpaceOf, positionOf, type RigMotion, rotationOf } from "./rig-motion.ts";
import { simplify, travelAt } from "./simplify.ts";

export interface RootMotionOptions {
  joint?: string;
  turn?: boolean;
  vertical?: boolean;
}

export interface InPlace {
  channels: ChannelData[];
  travel: TravelKey[];
}

/** How closely the travel follows its joint: as a share of the character's size, and in radians. */
const [DISTANCE_TOLERANCE, ANGLE_TOLERANCE] = [0.001, 0.005];
/** A spline becomes straight lines, this many to a second. */
const SPLINE_RATE = 60;
const MOST_SPLINE_STEPS = 2 ** 14;

/** Undefined if no joint is named and none moves. */
export function extractTravel(motion: RigMotion, options: RootMotionOptions): InPlace | undefined {
  const { joint, turn, vertical = false } = options;
  const carrier = joint === undefined ? findCarrier(motion, vertical) : jointNamed(motion, joint);
  if (carrier === undefined) return undefined;
  const moved = [carrier, ...findCompanions(motion, carrier, vertical)];
  const times = sampleTimes(motion, moved);
  const lines = times.map((time) => motion.lineAt(carrier, time));
  const positions = lines.map(positionOf);
  const heading = new Heading(lines.map(rotationOf));
  const turns = turn ?? heading.turns;
  const yaws = turns ? heading.withoutSway(times) : undefined;

  const decimals = decimalsFor(motion.size);
  const path = times.map((time, i): TravelKey => {
    const [x, y, z] = subtract(positions[i], positions[0]).map((each) => portable(each, decimals));
    return [time, x, vertical ? y : 0, z, portable(yaws?.[i] ?? 0, 5)];
  });
  const travel = simplify(path, portable(DISTANCE_TOLERANCE * motion.size, decimals), ANGLE_TOLERANCE);

  const start = [positions[0][0], 0, positions[0][2]];
  const travelled = travelAt(travel, times);
  const rekeyed = moved.flatMap((node) => keyInPlace(motion, node, times, travelled, start, turns));
  const replaced = new Set(rekeyed.map(({ old }) => old));
  const kept = motion.clip.channels.filter((channel) => !replaced.has(channel));
  return { channels: [...kept, ...rekeyed.map(({ channel }) => channel)], travel };
}

/** Enough for a hundred-thousandth of the character's size. */
export function decimalsFor(size: number): number {
  return clamp(5 - Number(size.toExponential(3).split("e")[1]), 0, 20);
}

function jointNamed({ skeleton }: RigMotion, name: string): number {
  const [node] = skeleton.find(name);
  if (node !== undefined) return node;
  throw new PlayheadError("unknown-node", `the skeleton has no joint ${quote(name)}.${skeleton.suggest(name)}`);
}

/** From 0 to the clip's end, with every key that moves these nodes. */
function sampleTimes(motion: RigMotion, nodes: readonly number[]): number[] {
  const { duration } = motion.clip;
  const channels = nodes.flatMap((node) => motion.channelsAbove(node));
  const hasSpline = channels.some(({ interpolation }) => interpolation === "CUBICSPLINE");
  const steps = hasSpline ? Math.min(Math.ceil(duration * SPLINE_RATE) + 1, MOST_SPLINE_STEPS) : 1;
  // Travel is linear, and beside a linear channel `keyTimes` gives each jump of a stepped one two keys.
  const times = Float32Array.from({ length: steps + 1 }, (_, step) => (duration * step) / steps);
  const all = keyTimes([...channels, { interpolation: "LINEAR", times } as Channel]).times;
  // The shortest text of each float, since these go into the catalog.
  const short = Array.from(all, (time) => Math.min(Number(time.toPrecision(7)), duration));
  return short.filter((time, i) => i === 0 || time > short[i - 1]);
}

/** The node's new channels, which leave it where it would be if the travel were undone. */
function keyInPlace(
  motion: RigMotion,
  node: number,
  times: readonly number[],
  travelled: readonly (readonly number[])[],
  start: Vector,
  turns: boolean,
) {
  const keys = { translation: [] as number[], rotation: [] as number[] };
  times.forEach((time, i) => {
    const [, x, y, z, yaw] = travelled[i];
    const line = motion.lineAt(node, time);
    const above = line.slice(0, -1);
    const back = turnAbout(UP, -yaw);
    keys.translation.push(...intoSpaceOf(above, rotate(back, subtract(subtract(positionOf(line), start), [x, y, z]))));
    const frame = rotationOf(above);
    keys.rotation.push(...multiply(multiply(invert(frame), multiply(back, frame)), line[above.length].rotation));
  });
  const { tree } = motion.skeleton;
  const { name } = tree.nodes[node];
  const target = { node: name, occurrence: tree.index.matches(name, 0).indexOf(node) };
  const timing = { interpolation: "LINEAR", times: Float32Array.from(times) } as const;
  return (turns ? (["translation", "rotation"] as const) : (["translation"] as const)).map((path) => ({
    old: motion.channelOf(node, path),
    channel: withoutRepeats({ ...target, path, ...timing, values: portableKeys(keys[path]) }),
  }));
}
