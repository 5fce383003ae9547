// Checks the built package. Usage: node scripts/check-package.mjs [lint] [api] [size] [--update]
// With no name, every check runs. --update rewrites the reports in api/ instead of comparing them.
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";

const CHECKS = { lint: "./package/lint.mjs", api: "./package/api-report.mjs", size: "./package/browser-size.mjs" };

const { values, positionals } = parseArgs({ options: { update: { type: "boolean" } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(CHECKS, name));
if (unknown) stop(`There is no check "${unknown}". The checks are: ${Object.keys(CHECKS).join(", ")}.`);
if (!existsSync(`${import.meta.dirname}/../dist/index.js`)) stop("There is nothing to check. Run: npm run build");

for (const name of positionals.length > 0 ? positionals : values.update ? ["api"] : Object.keys(CHECKS)) {
  const { check } = await import(CHECKS[name]);
  const { summary, problems } = await check(values);
  console.log(`${problems.length === 0 ? "ok" : "FAILED"} ${name}: ${summary}`);
  for (const problem of problems) console.log(`  ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}

function stop(message) {
  console.error(message);
  process.exit(2);
}
