import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { type Packed, packModel, withCatalog } from "../../baked/bake.ts";
import { type BakedCatalog, parseCatalogFile } from "../../baked/catalog-file.ts";
import { CATALOG_FILE } from "../../baked/folder.ts";
import { describeCause, PlayheadError } from "../../base/errors.ts";
import type { ClipInfo } from "../../catalog/types.ts";
import type { ModelData } from "../../files/model.ts";
import { labelOf } from "../../files/source.ts";
import { someNames } from "../output.ts";
import type { Progress } from "../progress.ts";
import { readIfThere, removeUnfinished, writeAtomically } from "./disk.ts";
import { namesModule } from "./names-module.ts";
import { checkMeshFile, checkNamesFile, MESH_FILE, pruneFolder } from "./own-files.ts";

interface Target {
  out: string;
  /** The path of the TypeScript module. */
  names: string;
  /** The model without its clips, if that is wanted. */
  mesh: Uint8Array | undefined;
  prune: boolean;
  onProgress: Progress;
}

interface Written {
  /** This bake's clips and blend spaces. */
  clips: ClipInfo[];
  /** The names of those whose version the folder did not have. */
  added: string[];
  /** Counts of the versions that only earlier bakes had. */
  kept: number;
  pruned: number;
  /** Of this bake's files. */
  bytes: number;
  warnings: string[];
}

/** Adds a model to a baked folder. Stopped at any point, it leaves a folder whose catalog names only whole files. */
export async function writeBakedFolder(model: ModelData, target: Target): Promise<Written> {
  try {
    await checkNamesFile(target.names);
    if (target.mesh) await checkMeshFile(target.out);
    // Before locking: a lock is renewed by a timer, which long work would hold up.
    const packed = packModel(model, (done, total) => target.onProgress("Packing clips", done, total));
    const unlock = await lockFolder(target);
    return await write(model, packed, target).finally(unlock);
  } catch (cause) {
    const { syscall, code, path = target.out } = cause as NodeJS.ErrnoException;
    if (!syscall) throw cause;
    const isBlocked = code === "EEXIST" || code === "ENOTDIR";
    const why = isBlocked
      ? "a file is where a folder must be"
      : code === "EISDIR"
        ? "it is a folder"
        : describeCause(cause);
    throw new PlayheadError("unwritable-file", `${labelOf(path)} cannot be written: ${why}`, { cause });
  }
}

/** Two bakes at once would each drop the other's versions. The lock of a killed one goes stale after 10 s. */
async function lockFolder({ out, onProgress }: Target): Promise<() => Promise<void>> {
  await mkdir(out, { recursive: true });
  for (;;) {
    try {
      return await lock(out, { lockfilePath: join(out, ".bake.lock") });
    } catch (error) {
      // The library's own retries would also wait on a folder that cannot be written.
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    onProgress(`Waiting for another bake into ${labelOf(out)}`, 0, 0);
    await sleep(100);
  }
}

async function write(
  model: ModelData,
  packed: Packed,
  { out, names, mesh, prune, onProgress }: Target,
): Promise<Written> {
  const earlier = await readEarlier(join(out, CATALOG_FILE));
  const isIn = (catalog: BakedCatalog["catalog"] | undefined, clip: ClipInfo) => catalog?.get(clip.name, clip.version);
  const added = model.catalog.pins.filter(({ info }) => !isIn(earlier?.catalog, info)).map(({ info }) => info.name);
  const old = earlier?.catalog.pins.map((pin) => pin.info).filter((info) => !isIn(model.catalog, info)) ?? [];
  const gone = earlier?.catalog.names().filter((name) => !model.catalog.get(name)) ?? [];

  const { clips, files } = withCatalog(packed, prune ? undefined : earlier?.catalog);
  let [bytes, done] = [0, 0];
  for (const [path, content] of files) {
    await writeAtomically(join(out, path), content);
    bytes += content.length;
    onProgress("Writing", ++done, files.size);
  }
  if (mesh) await writeAtomically(join(out, MESH_FILE), mesh);
  await writeAtomically(names, new TextEncoder().encode(namesModule(model.catalog)));
  for (const folder of new Set([...files.keys()].map(dirname))) await removeUnfinished(join(out, folder));

  if (prune) await pruneFolder(out, files);
  const warnings = prune || gone.length === 0 ? [] : [stillPlayable(gone)];
  return { clips, added, kept: prune ? 0 : old.length, pruned: prune ? old.length : 0, bytes, warnings };
}

async function readEarlier(path: string): Promise<BakedCatalog | undefined> {
  const bytes = await readIfThere(path);
  try {
    return bytes && parseCatalogFile(bytes, labelOf(path));
  } catch (cause) {
    const advice = "Nothing was written, since its versions would be lost; to start afresh, delete it.";
    throw new PlayheadError("bad-catalog", `${describeCause(cause).replace(/\.?$/, ".")} ${advice}`, { cause });
  }
}

function stillPlayable(names: readonly string[]): string {
  return `No longer in the model, but kept in the catalog until --prune: ${someNames(names)}.`;
}
