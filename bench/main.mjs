// `npm run bench -- NAME [arguments]` builds the library and runs bench/NAME/main.mjs.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const here = (...path) => join(import.meta.dirname, ...path);
const names = readdirSync(here()).filter((name) => existsSync(here(name, "main.mjs")));
const [name, ...rest] = process.argv.slice(2);
if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- ${names.join("|")}`);
  process.exit(2);
}

// Benchmarks run the built package, which must not be older than the source.
run(here("../scripts/build.mjs"), ...(existsSync(here("../dist/demo")) ? ["kernel", "library"] : []));
run("--expose-gc", here(name, "main.mjs"), ...rest);

function run(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
