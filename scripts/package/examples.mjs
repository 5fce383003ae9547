// Gives an example what a user's own project would have: its packages, playhead among them, and a character.
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { installManifest } from "../install-manifest.mjs";
import { startApp } from "./app.mjs";
import { root } from "./pack.mjs";

/** Takes the options of `startApp`. */
export function startExample(name, options) {
  const humanoid = join(root, "dist/demo/humanoid.glb");
  if (!existsSync(humanoid)) throw new Error("The examples use the built package. Run: npm run build");
  const folder = join(root, "examples", name);
  // With no manifest it is part of this package, and Node resolves "playhead" to that.
  if (existsSync(join(folder, "package.json"))) installManifest(`examples/${name}`);
  copyFileSync(humanoid, join(folder, "character.glb"));
  return startApp(folder, options);
}
