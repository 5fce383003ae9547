import * as v from "valibot";
import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import type { BlendSpace, Control, Marker } from "../catalog/types.ts";
import type { ClipNotes } from "../files/assemble-model.ts";
import { checkMarkerCount } from "../files/bounds.ts";
import type { Path } from "../files/refusal.ts";
import { parseJsonc } from "./jsonc.ts";
import { type ClipEdit, readRange, readReference, readRootMotion } from "./markers-edits.ts";
import { describeIssue, pathOf } from "./markers-issues.ts";
import {
  BlendEntry,
  ClipEntry,
  ControlEntry,
  FileEntry,
  FORMAT_VERSION,
  MarkerEntry,
  PointEntry,
  ROUNDING,
} from "./markers-schema.ts";

export interface MarkersFile {
  clips: Map<string, ClipNotes>;
  /** Only for the clips whose keys it makes or changes. */
  edits: Map<string, ClipEdit>;
  blendSpaces: BlendSpace[];
  controls: Control[];
  /** Not checked yet. */
  humanoid: unknown;
  /** The file, the line and the entry, for a message. */
  where(path: Path): string;
}

/** Reads a markers file against the model's clips, given as their durations by name. All times become seconds. */
export function parseMarkersFile(
  bytes: Uint8Array,
  keyed: ReadonlyMap<string, number>,
  label = "The markers file",
): MarkersFile {
  const { value, where } = parseJsonc(bytes, label, "bad-markers");
  // With the clips that the file makes and cuts.
  const durations = new Map(keyed);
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

  const finderOf = (clips: ReadonlyMap<string, number>) => {
    // "é" may be one character or two, and a message could not show the difference.
    const composed = new Map([...clips.keys()].map((name) => [name.normalize(), name]));
    return (given: string, path: Path) => {
      const name = clips.has(given) ? given : composed.get(given);
      if (name !== undefined) return name;
      throw refuse(path, `the model has no clip ${quote(given)}.${suggestNames(given, clips.keys())}`);
    };
  };
  const findKeyed = finderOf(keyed);
  const checkNewName = (name: string, path: Path, what: string) => {
    if (durations.has(name)) throw refuse(path, `a clip has this name. Give ${what} another.`);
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
  const parser = { read, refuse };
  const described = entries.map(([key, given]) => {
    const path = ["clips", key];
    const entry = read(ClipEntry, given, path);
    const source = entry.source === undefined ? undefined : findKeyed(entry.source, [...path, "source"]);
    if (source !== undefined) checkNewName(key, path, "the new clip");
    const name = source === undefined ? findKeyed(key, path) : key;
    const edit = { source, ...readRange(entry, keyed.get(source ?? name) as number, path, parser) };
    durations.set(name, edit.duration);
    return { name, path, entry, edit };
  });
  const findClip = finderOf(durations);
  const clips = new Map<string, ClipNotes>();
  const edits = new Map<string, ClipEdit>();
  for (const { name, path, entry, edit } of described) {
    const { fps = file.fps, markers, defaults, clientMay } = entry;
    const inSeconds = markers?.map((marker, i) => readMarker(marker, [...path, "markers", i], edit.duration, fps));
    clips.set(name, { defaults, clientMay, markers: inSeconds } as ClipNotes);
    const rootMotion = readRootMotion(entry, path, parser);
    const reference = readReference(entry, path, parser, (given, where) => {
      const clip = findClip(given, where);
      return [clip, durations.get(clip) as number];
    });
    if (edit.source ?? edit.range ?? rootMotion ?? reference) edits.set(name, { ...edit, rootMotion, reference });
  }
  const blendSpaces = entriesOf(file.blendSpaces ?? {}, ["blendSpaces"]).map(([name, given]) => {
    const path = ["blendSpaces", name];
    checkNewName(name, path, "the blend space");
    const space = read(BlendEntry, given, path);
    const points = space.points.map((each, i) => {
      const point = read(PointEntry, each, [...path, "points", i]);
      return { ...point, clip: findClip(point.clip, [...path, "points", i]) };
    });
    return { ...space, name, points } as BlendSpace;
  });
  const controls = entriesOf(file.controls ?? {}, ["controls"]).map(([name, given]) => {
    const path = ["controls", name];
    checkNewName(name, path, "the control");
    if (Object.hasOwn(file.blendSpaces ?? {}, name)) throw refuse(path, "a blend space has this name too");
    return { ...read(ControlEntry, given, path), name } as Control;
  });
  return { clips, edits, blendSpaces, controls, humanoid: file.humanoid, where };
}
