import * as v from "valibot";
import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import type { BlendSpace, ClipInfo, Marker } from "../catalog/types.ts";
import { checkMarkerCount } from "../files/bounds.ts";
import { describeIssue, type Path, pathOf } from "../files/refusal.ts";
import { parseJsonc } from "./jsonc.ts";
import { BlendEntry, ClipEntry, FileEntry, FORMAT_VERSION, MarkerEntry, PointEntry } from "./markers-schema.ts";

type ClipNotes = Pick<ClipInfo, "markers" | "defaults" | "clientMay">;

export interface MarkersFile {
  clips: Map<string, ClipNotes>;
  blendSpaces: BlendSpace[];
  /** Not checked yet. */
  humanoid: unknown;
  /** The file, the line and the entry, for a message. */
  where(path: Path): string;
}

/** A time copied from a tool that shows milliseconds may be this far past the clip's end. */
const ROUNDING = 0.0005;

/** Reads a markers file against the model's clips, given as their durations by name. All times become seconds. */
export function parseMarkersFile(
  bytes: Uint8Array,
  durations: ReadonlyMap<string, number>,
  label = "The markers file",
): MarkersFile {
  const { value, where } = parseJsonc(bytes, label, "bad-markers");
  const refuse = (path: Path, problem: string) => new PlayheadError("bad-markers", `${where(path)}: ${problem}`);

  const entriesOf = (given: unknown, path: Path) => {
    if (typeof given !== "object" || given === null || Array.isArray(given))
      throw refuse(path, "must be an object, in { }");
    return Object.entries(given);
  };

  const read = <S extends v.StrictObjectSchema<v.ObjectEntries, undefined>>(schema: S, given: unknown, path: Path) => {
    for (const [key] of entriesOf(given, path)) {
      if (Object.hasOwn(schema.entries, key)) continue;
      const hint =
        path.length === 0 && durations.has(key)
          ? ' Put clips inside "clips".'
          : suggestNames(key, Object.keys(schema.entries));
      throw refuse([...path, key], `there is no such field.${hint}`);
    }
    const result = v.safeParse(schema, given, { abortEarly: true });
    if (!result.success) throw refuse([...path, ...pathOf(result.issues[0])], describeIssue(result.issues[0]));
    return result.output;
  };

  // "é" may be one character or two, and a message could not show the difference.
  const composed = new Map([...durations.keys()].map((name) => [name.normalize(), name]));
  const findClip = (given: string, path: Path) => {
    const name = durations.has(given) ? given : composed.get(given);
    if (name !== undefined) return name;
    throw refuse(path, `the model has no clip ${quote(given)}.${suggestNames(given, durations.keys())}`);
  };

  const readMarker = (given: unknown, path: Path, end: number, fps: number | undefined): Marker => {
    const entry = read(MarkerEntry, given, path);
    const seconds = (inSeconds: "time" | "duration", inFrames: "frame" | "frames") => {
      const frames = entry[inFrames];
      if (frames === undefined) return entry[inSeconds];
      if (entry[inSeconds] !== undefined) throw refuse(path, `give "${inSeconds}" or "${inFrames}", not both`);
      if (fps === undefined) throw refuse([...path, inFrames], 'needs "fps", on the clip or at the top of the file');
      return frames / fps;
    };
    const [start, length] = [seconds("time", "frame"), seconds("duration", "frames")];
    if (start === undefined) throw refuse(path, 'needs a "time" in seconds or a "frame"');
    if (start + (length ?? 0) > end + ROUNDING) {
      const show = (time: number) => `${+time.toFixed(4)} s${fps ? ` (frame ${+(time * fps).toFixed(2)})` : ""}`;
      const what = `${length === undefined ? "marker" : "window"} ${quote(entry.name)}`;
      throw refuse(path, `${what} reaches ${show(start + (length ?? 0))}, past the clip's end at ${show(end)}`);
    }
    const time = Math.min(start, end);
    const duration = length === undefined ? undefined : Math.min(length, end - time);
    return { name: entry.name, time, duration, kind: entry.kind, data: entry.data as Marker["data"] };
  };

  // First, as a later format may have fields that this one would take for mistakes.
  const version = (value as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw refuse(["formatVersion"], `is ${version}, but this Playhead reads ${FORMAT_VERSION}. Update Playhead.`);
  }
  const file = read(FileEntry, value, []);
  const entries = entriesOf(file.clips ?? {}, ["clips"]);
  checkMarkerCount(
    entries.map(([, given]) => given),
    label,
  );
  const clips = new Map<string, ClipNotes>();
  for (const [key, given] of entries) {
    const path = ["clips", key];
    const name = findClip(key, path);
    const end = durations.get(name) as number;
    const { fps = file.fps, markers, ...rules } = read(ClipEntry, given, path);
    const inSeconds = markers?.map((marker, i) => readMarker(marker, [...path, "markers", i], end, fps));
    clips.set(name, { ...rules, markers: inSeconds } as ClipNotes);
  }
  const blendSpaces = entriesOf(file.blendSpaces ?? {}, ["blendSpaces"]).map(([name, given]) => {
    const path = ["blendSpaces", name];
    if (durations.has(name)) throw refuse(path, "a clip has this name. Give the blend space another.");
    const space = read(BlendEntry, given, path);
    const points = space.points.map((each, i) => {
      const point = read(PointEntry, each, [...path, "points", i]);
      return { ...point, clip: findClip(point.clip, [...path, "points", i]) };
    });
    return { ...space, name, points } as BlendSpace;
  });
  return { clips, blendSpaces, humanoid: file.humanoid, where };
}
