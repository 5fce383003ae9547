// Gives an example what a user's own project would have: its packages, playhead among them, and a character.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startApp } from "./app.mjs";
import { root } from "./pack.mjs";

/** Installs what the example's own manifest lists, unless that is done. Returns its folder. */
export function installExample(name) {
  const folder = join(root, "examples", name);
  // With no manifest it is part of this package, and Node resolves "playhead" to that.
  if (!existsSync(join(folder, "package.json"))) return folder;
  const lock = readFileSync(join(folder, "package-lock.json"), "utf8");
  const installed = join(folder, "node_modules/.installed-lock");
  if (existsSync(installed) && readFileSync(installed, "utf8") === lock) return folder;
  execFileSync("npm", ["ci", "--ignore-scripts", "--loglevel=error"], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  // A "file:" dependency would make npm run `prepare`, which rebuilds dist/ under whatever is using it.
  symlinkSync("../../..", join(folder, "node_modules/playhead"), "dir");
  writeFileSync(installed, lock);
  return folder;
}

/** Takes the options of `startApp`. */
export function startExample(name, options) {
  const humanoid = join(root, "dist/demo/humanoid.glb");
  if (!existsSync(humanoid)) throw new Error("The examples use the built package. Run: npm run build");
  const folder = installExample(name);
  copyFileSync(humanoid, join(folder, "character.glb"));
  return startApp(folder, options);
}
