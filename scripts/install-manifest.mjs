import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join, relative } from "node:path";

const root = join(import.meta.dirname, "..");

/** Installs a folder's own manifest, with this checkout as its `playhead`, unless that is done. Safe to run twice at once. */
export function installManifest(path) {
  const folder = join(root, path);
  const modules = join(folder, "node_modules");
  const lock = join(folder, "package-lock.json");
  const stamp = join(modules, ".installed-lock");
  const isInstalled = () => existsSync(stamp) && readFileSync(stamp, "utf8") === readFileSync(lock, "utf8");
  const exists = existsSync(modules);
  if (isInstalled()) return folder;
  // Only now, since after the install it may be another run's, and in use.
  if (exists) rmSync(modules, { recursive: true, force: true });

  console.log(`Installing the packages of ${path}.`);
  mkdirSync(join(root, ".cache"), { recursive: true });
  const staging = mkdtempSync(join(root, ".cache/install-"));
  try {
    for (const file of ["package.json", "package-lock.json"]) copyFileSync(join(folder, file), join(staging, file));
    const options = { cwd: staging, stdio: ["ignore", "ignore", "inherit"], shell: process.platform === "win32" };
    execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--loglevel=error"], options);
    copyFileSync(lock, join(staging, "node_modules/.installed-lock"));
    // A "file:" dependency would make npm run `prepare`, which rebuilds dist/ under whatever is using it.
    const checkout = process.platform === "win32" ? root : relative(modules, root);
    symlinkSync(checkout, join(staging, "node_modules/playhead"), "junction");
    // The folder appears whole. If another run's is there first, this throws and that one serves.
    renameSync(join(staging, "node_modules"), modules);
    return folder;
  } catch (error) {
    if (isInstalled()) return folder;
    throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** Installs and builds the checkout itself, if a fresh clone has not done so. */
export function ensureBuilt() {
  if (existsSync(join(root, "dist/index.js"))) return;
  const command = existsSync(join(root, "node_modules")) ? ["run", "build"] : ["ci"];
  execFileSync("npm", command, { cwd: root, stdio: "inherit", shell: process.platform === "win32" });
}
