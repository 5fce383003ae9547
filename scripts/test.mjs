// `npm test`: sets up what it needs, runs every check, and ends with "N passed, N failed".
// `npm test -- lint types` runs only the checks whose names hold one of those words.
// It imports no package, as a fresh clone has none yet.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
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

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (changedAt("node_modules/vitest") < changedAt("package-lock.json")) {
  setUp("Installing", "npm", ["ci", "--include=dev", "--ignore-scripts"]);
}
setUp("Building", "node", ["scripts/build.mjs"]);
for (const program of ["chromium", "firefox", "xvfb", "redis"]) ensureProgram(program);

const words = process.argv.slice(2);
const wanted = checks.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (wanted.length === 0) {
  console.error(`No check has such a name. The checks are: ${checks.map(({ name }) => name).join(", ")}.`);
  process.exit(2);
}

const total = { passed: 0, failed: 0, skipped: 0 };
async function runAll(queue) {
  for (let check = queue.shift(); check; check = queue.shift()) {
    const counts = await runCheck(check);
    for (const kind of Object.keys(total)) total[kind] += counts[kind];
  }
}
const sideBySide = wanted.filter(({ runsAlone }) => !runsAlone);
await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, () => runAll(sideBySide)));
await runAll(wanted.filter(({ runsAlone }) => runsAlone));
if (total.skipped > 0) console.log(`${total.skipped} skipped.`);
if (total.skipped > 0 && process.env.PLAYHEAD_SKIP_NOTHING) {
  console.log("Nothing may be skipped here, so those count as failed.");
  total.failed += total.skipped;
}
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exit(total.failed > 0 ? 1 : 0);
