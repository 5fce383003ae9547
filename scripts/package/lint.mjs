import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { pack, root } from "./pack.mjs";

/** publint and "Are the types wrong?" on the tarball. Even a suggestion is a problem. */
export async function check() {
  const folder = mkdtempSync(join(tmpdir(), "playhead-lint-"));
  try {
    const tarball = pack(folder);
    const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
    const problems = messages.map((message) => `publint: ${formatMessage(message, pkg)}`);
    const options = ["--profile", "esm-only", "--no-definitely-typed", "--format", "ascii"];
    const attw = spawnSync(join(root, "node_modules/.bin/attw"), [tarball, ...options], { encoding: "utf8" });
    // It exits with 0 for a package that has no types at all.
    if (attw.status !== 0 || attw.stdout.includes("does not contain types")) {
      problems.push(`attw: ${attw.error?.message ?? attw.stdout + attw.stderr}`);
    }
    return { summary: "publint and attw", problems };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
