import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";

const FOLDER = "src/pose/kernel";
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Tests run on the source, of which the kernel's binary is the one generated part. */
export default function compileKernelIfStale() {
  const sources = ["format.ts", ...readdirSync(`${FOLDER}/assembly`).map((name) => `assembly/${name}`)];
  const inputs = ["scripts/build/10-kernel.mjs", ...sources.map((source) => `${FOLDER}/${source}`)];
  if (inputs.some((input) => modified(input) > modified(`${FOLDER}/shared-binary.generated.ts`))) {
    execFileSync(process.execPath, ["scripts/build.mjs", "kernel"], { stdio: "inherit" });
  }
}
