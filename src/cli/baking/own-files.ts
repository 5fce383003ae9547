// A bake replaces and deletes only files that a bake wrote.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { CLIPS, SKELETONS } from "../../baked/folder.ts";
import { PlayheadError } from "../../base/errors.ts";
import { labelOf } from "../../files/source.ts";
import { readIfThere } from "./disk.ts";
import { NAMES_HEADER } from "./names-module.ts";

export const MESH_FILE = "mesh.glb";
/** Marks a mesh that a later bake may replace, so it must never change. */
export const MESH_GENERATOR = "playhead bake --mesh";

export async function checkNamesFile(path: string): Promise<void> {
  if (!/\.[cm]?tsx?$/.test(path) || /\.d\.[cm]?ts$/.test(path)) {
    const problem = `--names must be a TypeScript file, as in src/names.ts, but is ${labelOf(path)}`;
    throw new PlayheadError("bad-argument", problem);
  }
  await checkReplaceable(path, NAMES_HEADER, "Give --names another file.");
}

export function checkMeshFile(folder: string): Promise<void> {
  return checkReplaceable(join(folder, MESH_FILE), MESH_GENERATOR, "Move it, or give --out another folder.");
}

async function checkReplaceable(path: string, mark: string, advice: string): Promise<void> {
  const bytes = await readIfThere(path);
  if (!bytes || bytes.includes(mark) || bytes.every((byte) => byte <= 0x20)) return;
  throw new PlayheadError("unwritable-file", `${labelOf(path)} is not from a bake, so it is not replaced. ${advice}`);
}

/** Deletes every clip and skeleton but `kept`. They are found by looking, as no catalog names those of a killed bake. */
export async function pruneFolder(folder: string, kept: ReadonlyMap<string, unknown>): Promise<void> {
  for (const inner of [CLIPS, SKELETONS]) {
    const names = (await readdir(join(folder, inner))).filter((name) => /^[\da-f]{16}\.(clip|json)$/.test(name));
    for (const name of names) if (!kept.has(`${inner}/${name}`)) await rm(join(folder, inner, name), { force: true });
  }
}
