import { Command } from "commander";
import { buildIfStale, wholeNumber } from "./command-line.mjs";

const options = new Command("npm run simulate --")
  .description("Runs rooms full of faults in virtual time, and checks what Playhead promises.")
  .option("--seeds <count>", "how many seeds to run", wholeNumber(1), 50)
  .option("--from <seed>", "the first seed, to resume or to split a long run", wholeNumber(0), 1)
  .option("--seed <seed>", "replay one seed", wholeNumber(0))
  .option("--trace", "print all that happens")
  .option("--keep-going", "do not stop at the first violation")
  .option("--canary <name>", "plant a bug, to see a check fail")
  .parse()
  .opts();

buildIfStale();
const { KINDS, runSeed } = await import("./run.mjs");
const { CANARIES } = await import("./canaries.mjs");
const canary = CANARIES.find(({ name }) => name === options.canary);
if (options.canary !== undefined && !canary) {
  console.error(`error: there is no such canary. There are: ${CANARIES.map(({ name }) => name).join(", ")}`);
  process.exit(1);
}

const first = options.seed ?? options.from;
const end = first + (options.seed === undefined ? options.seeds : 1);
const totals = Object.fromEntries(KINDS.map((kind) => [kind, 0]));
let violations = 0;
let interrupted = false;
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    interrupted = true;
  });
}

let next = first;
while (next < end && !interrupted && (violations === 0 || options.keepGoing)) {
  const seed = next++;
  const { violation, counts } = await runSeed(seed, { trace: options.trace && console.log, plant: canary?.plant });
  for (const [kind, count] of Object.entries(counts)) totals[kind] += count;
  if (violation) {
    violations++;
    console.log(`seed ${seed} fails "${violation.check}" at ${violation.at.toFixed(3)} s: ${violation.message}`);
    console.log(`  replay: npm run simulate -- --seed ${seed} --trace${canary ? ` --canary ${canary.name}` : ""}`);
  }
  if ((next - first) % 500 === 0 && next < end) console.log(`${violations} violations so far; ${howToResume()}`);
}

function howToResume() {
  return `resume with: npm run simulate -- --from ${next} --seeds ${end - next}`;
}

if (next < end) console.log(howToResume());
const { user, system } = process.cpuUsage();
console.log(`${((user + system) / 1000 / (next - first)).toFixed(0)} ms of CPU a seed`);
const counted = Object.entries(totals).map(([kind, count]) => `${kind}=${count}`);
console.log(`seeds ${first} to ${next - 1}: ${violations ? `${violations} FAILED` : "clean"}; ${counted.join(" ")}`);
process.exitCode = violations > 0 || next < end ? 1 : 0;
