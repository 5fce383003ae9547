import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

export async function readIfThere(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    // Node leaves the path out when a read fails after the open, as it does for a folder.
    throw Object.assign(error as Error, { path });
  }
}

/**
 * A reader sees the whole old file or the whole new one, even after a crash. A file that is already right is left
 * alone, so that dev servers do not reload for nothing.
 */
export async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  if ((await readIfThere(path))?.equals(bytes)) return;
  await mkdir(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.bake.${randomUUID()}.tmp`);
  try {
    const file = await open(temporary, "wx");
    try {
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Deletes what a killed `writeAtomically` left in `folder`. Nothing may be writing there. */
export async function removeUnfinished(folder: string): Promise<void> {
  const unfinished = (await readdir(folder)).filter((name) => /^\.bake\.[\da-f-]+\.tmp$/.test(name));
  for (const name of unfinished) await rm(join(folder, name), { force: true });
}
