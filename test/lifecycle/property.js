import fc from "fast-check";
import { Lifecycle } from "./lifecycle.js";
import { steps } from "./steps.js";

export const RUNS = {
  seed: Number(process.env.LIFECYCLE_SEED ?? 1),
  numRuns: Number(process.env.LIFECYCLE_RUNS ?? 1000),
};

export const agreesWithPlainModel = fc.asyncProperty(steps, async (drawn) => {
  const model = new Lifecycle();
  for (const step of drawn) await model[step.type](step);
  await model.finish();
});
