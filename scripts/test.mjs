// `npm test`: sets up what it needs, runs every check, and ends with "N passed, N failed".
// `npm test -- lint types` runs only the checks whose names hold one of those words.
// It imports no package, as a fresh clone has none yet.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { ensureProgram } from "./programs.mjs";
import { checks } from "./test/checks.mjs";
import { runCheck } from "./test/run-check.mjs";

process.chdir(`${import.meta.dirname}/..`);

function setUp(doing, command, args) {
  console.log(`${doing}…`);
  const { status } = spawnSync(command, args, { stdio: "inherit", shell: process.platform === "win32" });
  if (status === 0) return;
  console.log(`${doing} failed.\n0 passed, 1 failed`);
  process.exit(1);
}

if (!existsSync("node_modules/vitest")) setUp("Installing", "npm", ["ci", "--include=dev", "--ignore-scripts"]);
setUp("Building", "node", ["scripts/build.mjs"]);
for (const program of ["chromium", "firefox", "xvfb", "redis"]) ensureProgram(program);

const words = process.argv.slice(2);
const wanted = checks.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (wanted.length === 0) {
  console.error(`No check has such a name. The checks are: ${checks.map(({ name }) => name).join(", ")}.`);
  process.exit(2);
}

const total = { passed: 0, failed: 0, skipped: 0 };
for (const check of wanted) {
  const counts = runCheck(check);
  for (const kind of Object.keys(total)) total[kind] += counts[kind];
}
if (total.skipped > 0) console.log(`${total.skipped} skipped.`);
if (total.skipped > 0 && process.env.PLAYHEAD_SKIP_NOTHING) {
  console.log("Nothing may be skipped here, so those count as failed.");
  total.failed += total.skipped;
}
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exit(total.failed > 0 ? 1 : 0);
