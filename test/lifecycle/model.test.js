import fc from "fast-check";
import { test } from "vitest";
import { Lifecycle } from "./lifecycle.js";
import { steps } from "./steps.js";

const seed = Number(process.env.LIFECYCLE_SEED ?? 1);
const numRuns = Number(process.env.LIFECYCLE_RUNS ?? 400);

const inAnyOrder = (Model) =>
  fc.asyncProperty(steps, async (drawn) => {
    const model = new Model();
    for (const step of drawn) await model[step.type](step);
    await model.finish();
  });

test("in any order of commands, meshes and loads, the final picture is the plain model's", { timeout: 0 }, async () => {
  await fc.assert(inAnyOrder(Lifecycle), { seed, numRuns });
});
