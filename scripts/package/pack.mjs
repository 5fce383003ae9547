import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Copies what a commit of the whole working tree would hold. */
export function copySources(folder) {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const file of execFileSync("git", list, { cwd: root, encoding: "utf8" }).split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  }
}

/** Runs `npm pack` on the present build, and returns the path of the tarball, which is in `folder`. */
export function pack(folder) {
  // In a copy and without `prepare`, which would delete dist/ under whatever else is using it.
  const copy = join(folder, "packed");
  copySources(copy);
  cpSync(join(root, "dist"), join(copy, "dist"), { recursive: true });
  const scripts = { ...manifest.scripts, prepare: undefined };
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts }, null, 2));
  execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", folder], { cwd: copy });
  return join(folder, `${manifest.name}-${manifest.version}.tgz`);
}
