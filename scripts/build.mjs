// Runs the steps in scripts/build in name order. `npm run build -- kernel library` runs only those.
import { readdirSync, rmSync } from "node:fs";

const wanted = process.argv.slice(2);
process.chdir(`${import.meta.dirname}/..`);
if (wanted.length === 0) rmSync("dist", { recursive: true, force: true });
for (const step of readdirSync("scripts/build").sort()) {
  if (wanted.length === 0 || wanted.some((name) => step.includes(name))) await import(`./build/${step}`);
}
