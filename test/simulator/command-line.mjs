// What the simulator's and the fuzzer's entry points share. It imports nothing that has to be built.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InvalidArgumentError } from "commander";

const root = join(import.meta.dirname, "../..");

/** A parser for an option. Seeds are 32-bit, so nothing larger is of use. */
export const wholeNumber = (least) => (text) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) < 2 ** 31) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${2 ** 31 - 1}.`);
};

/** Both drive the built package, and a clean run of yesterday's build would prove nothing. */
export function buildIfStale() {
  const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = changed("dist/testing/index.js");
  const sources = readdirSync(join(root, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
  if (sources.every((file) => changed(join("src", file)) <= built)) return;
  console.log("Building, since src is newer than dist.");
  const build = spawnSync(process.execPath, [join(root, "scripts/build.mjs"), "kernel", "library"], {
    stdio: "inherit",
  });
  if (build.status !== 0) process.exit(1);
}
