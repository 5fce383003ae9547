// Real Redis and two real processes of examples/cluster, killed, frozen and cut off.
// Usage: npm run test:cluster [-- words of a scenario's name]
import { prepare } from "../examples/cluster/prepare.mjs";

const SCENARIO_LIMIT_MS = 90_000;

const redisProgram = prepare({ exitCodeOnSignal: 1 });
if (!redisProgram) {
  console.log("0 passed, 0 failed");
  process.exit(0);
}
const { Cluster } = await import("../test/net/cluster/cluster.mjs");
const { scenarios } = await import("../test/net/cluster/scenarios.mjs");

const wanted = Object.entries(scenarios).filter(([name]) => name.includes(process.argv.slice(2).join(" ")));
let failed = 0;
for (const [name, scenario] of wanted) {
  const cluster = new Cluster(redisProgram);
  const overdue = new Promise((_, reject) => {
    setTimeout(() => reject(new Error("The scenario did not end.")), SCENARIO_LIMIT_MS);
  });
  try {
    const note = await Promise.race([scenario(cluster), overdue]);
    console.log(`ok    ${name}${note ? ` (${note})` : ""}`);
  } catch (error) {
    failed++;
    console.log(`FAIL  ${name}\n${error.stack}\n${cluster.logs()}`);
  }
  await cluster.stop();
}
console.log(`${wanted.length - failed} passed, ${failed} failed`);
process.exit(failed > 0 || wanted.length === 0 ? 1 : 0);
