import { spawnSync } from "node:child_process";

const LONGEST_CHECK_MS = 600_000;

/** Runs one check and prints one line for it, with its whole output if it failed. */
export function runCheck({ name, args, count, skip }) {
  const reason = skip?.();
  if (reason) {
    console.log(`skip  ${name}: skipped, as ${reason}`);
    return { passed: 0, failed: 0, skipped: 1 };
  }
  const startedAt = performance.now();
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    env: { ...process.env, NO_COLOR: "1" },
    maxBuffer: 2 ** 28,
    timeout: LONGEST_CHECK_MS,
  });
  const counts = count?.(stdout) ?? { passed: Number(status === 0), failed: 0, skipped: 0 };
  // A run that crashed, or found no test, has failed whatever it counted.
  if (status !== 0 || counts.passed === 0) counts.failed ||= 1;
  if (counts.failed > 0) console.log(`${stdout}${stderr}${error?.message ?? ""}`);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
  const skipped = counts.skipped > 0 ? `; ${counts.skipped} skipped for want of ../shared, Chromium or Redis` : "";
  const tally = `${counts.passed} of ${counts.passed + counts.failed}`;
  console.log(`${counts.failed > 0 ? "FAIL" : "ok  "}  ${name}: ${tally} in ${seconds} s${skipped}`);
  return counts;
}
