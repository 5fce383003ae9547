import { mkdir, readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** A lock that is not renewed for this long was left by a bake that died on another machine, or hangs. */
const STALE_MS = 30_000;
const LOCK_NAME = /^\.bake\.(\d+)\.(.*)\.lock$/;

/**
 * Runs `work` while no other bake writes to `folder`, as each would drop the other's versions from the catalog.
 * Each bake puts down a file of its own and then looks for others', so clearing a dead one's cannot harm a live one.
 */
export async function withLock<T>(folder: string, onWait: () => void, work: () => Promise<T>): Promise<T> {
  const machine = encodeURIComponent(hostname());
  const own = `.bake.${process.pid}.${machine}.lock`;
  const path = join(folder, own);
  await mkdir(folder, { recursive: true });
  for (;;) {
    await writeFile(path, "");
    const others = (await readdir(folder)).filter((name) => name !== own && LOCK_NAME.test(name));
    const held = await Promise.all(others.map((name) => isHeld(folder, name, machine)));
    if (!held.includes(true)) break;
    await rm(path, { force: true });
    onWait();
    await sleep(50 + Math.random() * 200);
  }
  const renewal = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), STALE_MS / 10);
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    await rm(path, { force: true });
  }
}

/** Clears the lock of a bake that is gone. */
async function isHeld(folder: string, name: string, machine: string): Promise<boolean> {
  const [, pid, owner] = LOCK_NAME.exec(name) as RegExpExecArray;
  const entry = await stat(join(folder, name)).catch(() => undefined);
  if (!entry) return false;
  const isFresh = Math.abs(Date.now() - entry.mtimeMs) < STALE_MS;
  if (isFresh && (owner !== machine || isRunning(Number(pid)))) return true;
  await rm(join(folder, name), { force: true });
  return false;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0); // Signal 0 only asks.
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
