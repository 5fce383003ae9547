import { Command } from "commander";
import { buildIfStale, wholeNumber } from "../command-line.mjs";

const options = new Command("npm run simulate:graph --")
  .description("Runs a graph-driven player who must never be refused, and a cheat who must never gain.")
  .option("--seeds <count>", "how many seeds to run", wholeNumber(1), 50)
  .option("--from <seed>", "the first seed", wholeNumber(0), 1)
  .option("--trace", "print each verdict")
  .parse()
  .opts();

buildIfStale();
const { PLAYERS, runGraphSeed } = await import("./run.mjs");

for (const player of Object.keys(PLAYERS)) {
  const totals = {};
  for (let seed = options.from; seed < options.from + options.seeds; seed++) {
    const { violation, counts } = await runGraphSeed(player, seed, { trace: options.trace && console.log });
    for (const [kind, count] of Object.entries(counts)) totals[kind] = (totals[kind] ?? 0) + count;
    if (!violation) continue;
    process.exitCode = 1;
    console.log(
      `${player}, seed ${seed} fails "${violation.check}" at ${violation.at.toFixed(3)} s: ${violation.message}`,
    );
    console.log(`  replay: npm run simulate:graph -- --from ${seed} --seeds 1 --trace`);
  }
  console.log(
    `${player}: ${Object.entries(totals)
      .map(([kind, count]) => `${kind}=${count}`)
      .join(" ")}`,
  );
}
