// The fields of a markers file's clip that change its keys. src/gltf/edits carries them out.
import type * as v from "valibot";
import { quote } from "../base/errors.ts";
import type { Path } from "../files/refusal.ts";
import { type ClipEntry, ReferenceEntry, ROUNDING, RootMotionEntry } from "./markers-schema.ts";

type Entry = v.InferOutput<typeof ClipEntry>;

/** A checked entry, with clips named as the model spells them. */
export interface ClipEdit {
  /** Of the result. */
  duration: number;
  source?: string;
  range?: readonly [start: number, end: number];
  rootMotion?: v.InferOutput<typeof RootMotionEntry>;
  reference?: { clip: string; time: number };
}

/** What the parts of the file's parser share. */
export interface Parser {
  refuse(path: Path, problem: string): Error;
  read<S extends v.StrictObjectSchema<v.ObjectEntries, undefined>>(
    schema: S,
    given: unknown,
    path: Path,
  ): v.InferOutput<S>;
}

/** The range, and so the duration, of a clip that is cut from one of `whole` seconds. */
export function readRange({ range }: Entry, whole: number, path: Path, { refuse }: Parser): ClipEdit {
  if (!range) return { duration: whole };
  const where = [...path, "range"];
  if (range.length !== 2 || range[0] > range[1])
    throw refuse(where, "must be [start, end] in seconds, the start first");
  if (range[1] > whole + ROUNDING) {
    throw refuse(where, `reaches ${range[1]} s, past the clip's end at ${+whole.toFixed(4)} s`);
  }
  const [start, end] = range.map((time) => Math.min(time, whole));
  return { range: [start, end], duration: Number((end - start).toFixed(9)) };
}

export function readRootMotion({ rootMotion }: Entry, path: Path, { read, refuse }: Parser): ClipEdit["rootMotion"] {
  if (rootMotion === undefined || typeof rootMotion === "boolean") return rootMotion ? {} : undefined;
  const where = [...path, "rootMotion"];
  if (typeof rootMotion !== "object")
    throw refuse(where, 'must be true, false or an object such as { "joint": "root" }');
  return read(RootMotionEntry, rootMotion, where);
}

/** @param find Gives a clip's name and duration, or refuses. */
export function readReference(
  { reference }: Entry,
  path: Path,
  { read, refuse }: Parser,
  find: (clip: string, path: Path) => [name: string, duration: number],
): ClipEdit["reference"] {
  if (reference === undefined) return undefined;
  const where = [...path, "reference"];
  const { clip: given, time = 0 } = read(ReferenceEntry, reference, where);
  const [clip, end] = find(given, [...where, "clip"]);
  if (time <= end + ROUNDING) return { clip, time };
  throw refuse([...where, "time"], `is ${time} s, past the end of ${quote(clip)} at ${+end.toFixed(4)} s`);
}
