import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";

const modified = (path) => statSync(`src/pose/kernel/${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Tests run on the source, of which the kernel's binary is the one generated part. */
export default function compileKernelIfStale() {
  const sources = ["format.ts", ...readdirSync("src/pose/kernel/assembly").map((name) => `assembly/${name}`)];
  if (sources.some((source) => modified(source) > modified("shared-binary.generated.ts"))) {
    execFileSync(process.execPath, ["scripts/build.mjs", "kernel"], { stdio: "inherit" });
  }
}
