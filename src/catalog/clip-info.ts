import { badArgument, checkArray, checkFinite, checkNonNegative, checkObject, checkOneOf } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { frozenJson } from "../base/json.ts";
import type { Limits } from "../base/limits.ts";
import { checkName, utf8Length } from "../base/names.ts";
import { checkControlAction } from "./control.ts";
import { checkPlayOptions, checkPoint, RIGHTS } from "./options.ts";
import type { ClipInfo, Marker, TravelKey } from "./types.ts";

/** A clip's entry travels in one piece, so its size is part of the protocol. */
const CLIP_INFO_BYTES = 256 * 1024;
const BLEND_POINTS = 64;
const MARKER_DATA_DEPTH = 32;
/** Key times are 32-bit floats, so a marker "at the end" may be a hair past the duration. */
const ROUNDING = 1e-5;

/** A checked, deeply frozen copy. Equal clips give equal JSON text. */
export function checkClipInfo(given: unknown, limits: Readonly<Limits>): ClipInfo {
  const source = checkObject(given, "A clip");
  const name = checkName(source.name, "a clip's name", limits);
  const what = `Clip ${quote(name)}`;
  const clip: ClipInfo = {
    name,
    version: checkName(source.version, `${what}: version`, limits),
    duration: checkNonNegative(source.duration, `${what}: duration`),
  };
  if (source.uri !== undefined) {
    if (typeof source.uri !== "string") throw badArgument(`${what}: uri`, "a string", source.uri);
    clip.uri = source.uri;
  }
  if (source.markers !== undefined) {
    clip.markers = checkArray(source.markers, `${what}: markers`).map((marker) => checkMarker(marker, clip, limits));
  }
  if (source.defaults !== undefined) {
    clip.defaults = checkPlayOptions(source.defaults, `${what}: defaults`, limits, "defaults");
  }
  if (source.clientMay !== undefined) {
    clip.clientMay = checkArray(source.clientMay, `${what}: clientMay`).map((right) =>
      checkOneOf(right, `${what}: clientMay`, RIGHTS),
    );
  }
  if (source.points !== undefined) clip.points = checkPoints(source.points, clip, limits);
  if (source.sync !== undefined) clip.sync = checkName(source.sync, `${what}: sync`, limits);
  if (source.travel !== undefined) clip.travel = checkTravel(source.travel, clip);
  if (source.control !== undefined) clip.control = checkControlAction(source.control, `Control ${quote(name)}`, limits);
  checkPartsAgree(clip);
  const frozen = frozenJson(clip, what, MARKER_DATA_DEPTH + 3) as unknown as ClipInfo;
  if (utf8Length(JSON.stringify(frozen)) > CLIP_INFO_BYTES) {
    throw new PlayheadError(
      "limit",
      `${what} is over the limit of ${CLIP_INFO_BYTES} bytes for its markers, travel, uri and defaults`,
    );
  }
  return frozen;
}

/** Whether two checked clips are the same in all but `uri`. An empty list is the same as none. */
export function sameClip(a: ClipInfo, b: ClipInfo): boolean {
  const text = ({ duration, markers = [], defaults = {}, clientMay = [], points, sync, travel, control }: ClipInfo) =>
    JSON.stringify([duration, markers, defaults, clientMay, points, sync, travel, control]);
  return text(a) === text(b);
}

function checkPartsAgree({ name, duration, markers, defaults, points, sync, travel, control }: ClipInfo): void {
  const refuse = (problem: string) => new PlayheadError("bad-argument", `Clip ${quote(name)}: ${problem}`);
  if (defaults?.blend && defaults.blend.length !== points?.[0].at.length) {
    throw refuse("defaults.blend needs a blend space with as many dimensions");
  }
  if (defaults?.target && !control) throw refuse("defaults.target is only for a control");
  if (sync && !points) throw refuse("sync is only for a blend space");
  if (travel && points) throw refuse("a blend space has the travel of its clips, and none of its own");
  if (control && (duration > 0 || markers?.length || travel))
    throw refuse("a control has no duration, markers or travel");
}

function checkTravel(given: unknown, { name, duration }: ClipInfo): TravelKey[] {
  const what = `Clip ${quote(name)}: travel`;
  const keys = checkArray(given, what).map((key) => checkArray(key, what).map((value) => checkFinite(value, what)));
  const isInOrder = keys.every((key, i) => key.length === 5 && (i === 0 || key[0] > keys[i - 1][0]));
  const startsAtRest = keys.length > 0 && keys[0].every((value) => value === 0);
  if (!isInOrder || !startsAtRest || keys[keys.length - 1][0] > duration + ROUNDING) {
    const shape = "keys of [time, x, y, z, yaw] in the order of time and within the clip, the first all 0";
    throw new PlayheadError("bad-argument", `${what} must be ${shape}`);
  }
  return keys as unknown as TravelKey[];
}

function checkMarker(given: unknown, clip: ClipInfo, limits: Readonly<Limits>): Marker {
  const source = checkObject(given, `Clip ${quote(clip.name)}: a marker`);
  const name = checkName(source.name, `Clip ${quote(clip.name)}: a marker's name`, limits);
  const what = `Clip ${quote(clip.name)}, ${source.duration === undefined ? "marker" : "window"} ${quote(name)}`;
  const marker: Marker = { name, time: checkNonNegative(source.time, `${what}: time`) };
  if (source.kind !== undefined)
    marker.kind = checkOneOf(source.kind, `${what}: kind`, ["cosmetic", "gameplay", "claim"] as const);
  if (source.duration !== undefined) marker.duration = checkNonNegative(source.duration, `${what}: duration`);
  if (source.data !== undefined) marker.data = frozenJson(source.data, `${what}: data`, MARKER_DATA_DEPTH);
  const end = marker.time + (marker.duration ?? 0);
  if (end > clip.duration + ROUNDING) {
    throw new PlayheadError("bad-argument", `${what} reaches ${end} s, past the clip's end at ${clip.duration} s`);
  }
  return marker;
}

function checkPoints(given: unknown, clip: ClipInfo, limits: Readonly<Limits>): ClipInfo["points"] {
  const what = `Blend space ${quote(clip.name)}`;
  const points = checkArray(given, `${what}: points`).map((each) => {
    const point = checkObject(each, `${what}: a point`);
    const name = checkName(point.clip, `${what}: a point's clip`, limits);
    const version = checkName(point.version, `${what}: the version of ${quote(name)}`, limits);
    return { clip: name, version, at: checkPoint(point.at, `${what}: the point of ${quote(name)}`) };
  });
  const refuse = (problem: string) => new PlayheadError("bad-argument", `${what} ${problem}`);
  if (points.length < 1 || points.length > BLEND_POINTS)
    throw refuse(`must have 1 to ${BLEND_POINTS} points, but has ${points.length}`);
  if (clip.duration !== 1 || clip.markers?.length) throw refuse("must have duration 1 and no markers of its own");
  points.forEach((point, i) => {
    if (point.at.length !== points[0].at.length) {
      throw refuse(
        `mixes dimensions: ${quote(points[0].clip)} has ${points[0].at.length}, ${quote(point.clip)} has ${point.at.length}`,
      );
    }
    // Blend positions are 32-bit floats, so points that close are one point.
    const twin = points
      .slice(0, i)
      .find((other) => other.at.every((x, axis) => Math.fround(x) === Math.fround(point.at[axis])));
    if (twin)
      throw refuse(`repeats the point [${point.at.join(", ")}], for ${quote(twin.clip)} and ${quote(point.clip)}`);
  });
  return points;
}
