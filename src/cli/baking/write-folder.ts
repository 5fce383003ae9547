import { mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { bake, clipPath, SKELETONS } from "../../baked/bake.ts";
import { type BakedCatalog, CATALOG_FILE, parseCatalogFile } from "../../baked/catalog-file.ts";
import { describeCause, PlayheadError } from "../../base/errors.ts";
import type { ClipInfo } from "../../catalog/types.ts";
import type { ModelData } from "../../files/model.ts";
import { labelOf } from "../../files/source.ts";
import { someNames } from "../output.ts";
import type { Progress } from "../progress.ts";
import { readIfThere, removeUnfinished, writeAtomically } from "./disk.ts";
import { NAMES_HEADER, namesModule } from "./names-module.ts";

interface Target {
  out: string;
  /** The path of the TypeScript module. */
  names: string;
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
    const unlock = await lockFolder(target);
    return await write(model, target).finally(unlock);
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

async function write(model: ModelData, { out, names, prune, onProgress }: Target): Promise<Written> {
  const earlier = await readEarlier(join(out, CATALOG_FILE));
  const isIn = (catalog: BakedCatalog["catalog"] | undefined, clip: ClipInfo) => catalog?.get(clip.name, clip.version);
  const added = model.catalog.pins.filter(({ info }) => !isIn(earlier?.catalog, info)).map(({ info }) => info.name);
  const old = earlier?.catalog.pins.map((pin) => pin.info).filter((info) => !isIn(model.catalog, info)) ?? [];
  const gone = earlier?.catalog.names().filter((name) => !model.catalog.get(name)) ?? [];

  const { clips, files } = bake(model, prune ? undefined : earlier?.catalog);
  let [bytes, done] = [0, 0];
  for (const [path, content] of files) {
    await writeAtomically(join(out, path), content);
    bytes += content.length;
    onProgress("Writing", ++done, files.size);
  }
  await writeAtomically(names, new TextEncoder().encode(namesModule(model.catalog)));
  for (const folder of new Set([...files.keys()].map(dirname))) await removeUnfinished(join(out, folder));

  if (prune && earlier) {
    // A catalog names only its newest skeleton, so the earlier ones are found by looking.
    const skeletons = (await readdir(join(out, SKELETONS))).map((name) => `${SKELETONS}/${name}`);
    const paths = [...old.map(({ version }) => clipPath(version)), ...skeletons];
    // The catalog may have been edited, so only names that a bake could have given are deleted.
    const unused = paths.filter((path) => /^\w+\/[\da-f]{16}\.\w+$/.test(path) && !files.has(path));
    for (const path of unused) await rm(join(out, path), { force: true });
  }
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

async function checkNamesFile(path: string): Promise<void> {
  if (!/\.[cm]?tsx?$/.test(path) || /\.d\.[cm]?ts$/.test(path)) {
    throw new PlayheadError(
      "bad-argument",
      `--names must be a TypeScript file, as in src/names.ts, but is ${labelOf(path)}`,
    );
  }
  const text = (await readIfThere(path))?.toString();
  if (text?.trim() && !text.includes(NAMES_HEADER)) {
    throw new PlayheadError(
      "unwritable-file",
      `${labelOf(path)} is not from a bake, so it is not replaced. Give --names another file.`,
    );
  }
}

function stillPlayable(names: readonly string[]): string {
  return `No longer in the model, but kept in the catalog until --prune: ${someNames(names)}.`;
}
