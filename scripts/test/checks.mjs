// Every check of `npm test`. `args` are Node's. Without `count`, a check is one test, judged by its exit code.
// They run side by side, but for those that wait on real time or build the package: these have `runsAlone`.
import { existsSync } from "node:fs";
import { findProgram } from "../programs.mjs";

const ACCEPTANCE = "../shared/acceptance";
const BIOME = "node_modules/@biomejs/biome/bin/biome";
const TSC = "node_modules/typescript/bin/tsc";

const numberIn = (text, pattern) => Number(pattern.exec(text)?.[1] ?? 0);

function countWords(line) {
  const [passed, failed, skipped] = ["passed", "failed", "skipped"].map((kind) =>
    numberIn(line, new RegExp(`(\\d+) ${kind}`)),
  );
  return { passed, failed, skipped };
}

const countVitest = (output) => countWords(/^ +Tests .*/m.exec(output)?.[0] ?? "");
const countLastLine = (output) => countWords(output.trim().split("\n").at(-1));
const countTap = (output) => ({
  passed: numberIn(output, /^# pass (\d+)/m),
  failed: numberIn(output, /^# fail (\d+)/m) + numberIn(output, /^# cancelled (\d+)/m),
  skipped: numberIn(output, /^# skipped (\d+)/m),
});

/** The last line counts each kind of fault. A run that never injected one of them has proved too little. */
function countSimulation(output) {
  const lacksKind = /=0\b/.test(output.trim().split("\n").at(-1));
  return { passed: Number(!lacksKind), failed: Number(lacksKind), skipped: 0 };
}

const withoutAcceptance = () => !existsSync(ACCEPTANCE) && `it needs ${ACCEPTANCE}`;

function acceptance(file, { note = "", flags = [] } = {}) {
  const args = [...flags, "--test", "--test-reporter=tap", `${ACCEPTANCE}/${file}.test.mjs`];
  return { name: `acceptance: ${file}${note}`, args, count: countTap, skip: withoutAcceptance };
}

const CORE_FILES = [
  "honest",
  "watching",
  "playbacks",
  "content",
  "replication",
  "scale",
  "prediction",
  "markers",
  "limits",
  "actions",
];
const POSE_FILES = ["models", "layers", "released", "binding", "retargeting", "travel", "controls"];
const WITHOUT_WASM = { note: ", without WebAssembly", flags: ["--import", "./test/support/no-wasm.mjs"] };

export const checks = [
  { name: "lint", args: [BIOME, "check", "--error-on-warnings", "."] },
  // The build has checked the types of src.
  ...["apps/demo", "apps/replay"].map((folder) => ({
    name: `types: ${folder}`,
    args: [TSC, "--noEmit", "-p", folder],
  })),
  { name: "package", args: ["scripts/check-package.mjs"], runsAlone: true },
  { name: "vitest", args: ["node_modules/vitest/vitest.mjs", "run"], count: countVitest, runsAlone: true },
  { name: "simulator", args: ["test/simulator/main.mjs", "--seeds", "150"], count: countSimulation },
  ...[...CORE_FILES, ...POSE_FILES, "graph"].map((file) => acceptance(file)),
  ...["sockets", "abuse"].map((file) => ({ ...acceptance(file), runsAlone: true })),
  ...POSE_FILES.map((file) => acceptance(file, WITHOUT_WASM)),
  { name: "acceptance: wire-size", args: [`${ACCEPTANCE}/wire-size.mjs`], skip: withoutAcceptance },
  { name: "acceptance: clip size", args: [`${ACCEPTANCE}/download-size.mjs`, "clips"], skip: withoutAcceptance },
  { name: "fuzz", args: ["test/fuzz/main.mjs"] },
  {
    name: "cluster",
    args: ["scripts/test-cluster.mjs"],
    count: countLastLine,
    runsAlone: true,
    skip: () => !findProgram("redis") && "it needs redis-server",
  },
];
