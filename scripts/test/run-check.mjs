import { execFile } from "node:child_process";

const LONGEST_CHECK_MS = 720_000;

/** Runs one check and prints one line for it, with its whole output if it failed. */
export async function runCheck({ name, args, count, skip }) {
  const reason = skip?.();
  if (reason) {
    console.log(`skip  ${name}: skipped, as ${reason}`);
    return { passed: 0, failed: 0, skipped: 1 };
  }
  const startedAt = performance.now();
  const options = { env: { ...process.env, NO_COLOR: "1" }, maxBuffer: 2 ** 28, timeout: LONGEST_CHECK_MS };
  const { error, stdout, stderr } = await new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr }));
  });
  const counts = count?.(stdout) ?? { passed: Number(!error), failed: 0, skipped: 0 };
  // A run that crashed, or found no test, has failed whatever it counted.
  if (error || counts.passed === 0) counts.failed ||= 1;
  if (counts.failed > 0) console.log(`${stdout}${stderr}${error?.killed ? "It took too long, and was ended." : ""}`);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
  const skipped = counts.skipped > 0 ? `; ${counts.skipped} skipped for want of ../shared, a browser or Redis` : "";
  const tally = `${counts.passed} of ${counts.passed + counts.failed}`;
  console.log(`${counts.failed > 0 ? "FAIL" : "ok  "}  ${name}: ${tally} in ${seconds} s${skipped}`);
  return counts;
}
