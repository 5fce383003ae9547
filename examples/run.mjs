// Runs one example against this checkout. Usage: node examples/run.mjs three
import { readdirSync } from "node:fs";
import { startExample } from "../scripts/package/examples.mjs";

const names = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "cluster")
  .map((entry) => entry.name);
const [name] = process.argv.slice(2);
if (!names.includes(name)) {
  console.error(`Name an example: node examples/run.mjs ${names.join("|")}`);
  process.exit(2);
}
const example = await startExample(name, { onOutput: (text) => process.stdout.write(text) });
if (example.url) {
  console.log(`Open ${example.url} in two tabs. Ctrl+C stops it.`);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, example.close);
} else {
  await example.runClient().finally(example.close);
}
