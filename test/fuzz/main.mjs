import { Command, Option } from "commander";
import { buildIfStale, wholeNumber } from "../simulator/command-line.mjs";
import { batches, TARGET_NAMES } from "./plan.mjs";
import { Watchdog } from "./watchdog.mjs";

const options = new Command("npm run fuzz --")
  .description("Feeds mutations of valid packets and files to everything in Playhead that parses.")
  .option("--inputs <count>", "how many inputs to feed", wholeNumber(1), 20_000)
  .option("--seed <seed>", "the first seed; each draws 200 inputs", wholeNumber(0), 0)
  .addOption(new Option("--target <name>", "feed only this one").choices(TARGET_NAMES))
  .option("--keep-going", "do not stop at the first finding")
  .parse()
  .opts();

buildIfStale();
const watchdog = new Watchdog(new URL("targets/index.mjs", import.meta.url));
const totals = new Map();
let [fed, findings, nextSeed] = [0, 0, options.seed];
for (const batch of batches(options)) {
  const result = await watchdog.run(batch);
  const total = totals.get(batch.target) ?? { fed: 0, accepted: 0 };
  totals.set(batch.target, { fed: total.fed + result.fed, accepted: total.accepted + result.accepted });
  fed += result.fed;
  nextSeed = batch.seed + 1;
  if (result.finding) {
    findings++;
    console.log(`seed ${batch.seed} fails "${batch.target}" at input ${result.fed}: ${result.finding}`);
    console.log(`  replay: npm run fuzz -- --target ${batch.target} --seed ${batch.seed} --inputs ${result.fed || 1}`);
    if (!options.keepGoing) break;
  }
  if (nextSeed % 500 === 0) console.log(`${fed} inputs, ${findings} findings so far; the next seed is ${nextSeed}`);
}
await watchdog.close();

const { user, system } = process.cpuUsage();
console.log(`${((user + system) / 1e6).toFixed(0)} s of CPU; each target's inputs are given as accepted/fed`);
const counted = [...totals].map(([name, { accepted, fed }]) => `${name}=${accepted}/${fed}`).join(" ");
const verdict = findings ? `${findings} FAILED` : "clean";
console.log(`${fed} inputs from seeds ${options.seed} to ${nextSeed - 1}: ${verdict}; ${counted}`);
process.exitCode = findings > 0 ? 1 : 0;
