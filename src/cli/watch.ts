import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;

/**
 * Runs `work` now, and again whenever a file that it followed has changed. It must follow a file before reading it.
 * Files are polled, since change events miss a file that is replaced, not there yet, or on a shared drive.
 */
export async function watch(work: (follow: (file: string | URL) => void) => Promise<void>): Promise<never> {
  for (;;) {
    const stamps = new Map<string | URL, string>();
    await work((file) => stamps.set(file, stampOf(file)));
    const poll = async () => {
      await sleep(POLL_MS);
      const before = [...stamps.values()].join();
      for (const file of stamps.keys()) stamps.set(file, stampOf(file));
      return [...stamps.values()].join() === before ? "same" : "changed";
    };
    while ((await poll()) === "same");
    // An exporter may still be writing.
    while ((await poll()) === "changed");
  }
}

function stampOf(file: string | URL): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(/^file:/i.test(String(file)) ? new URL(file) : file);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return "missing";
  }
}
