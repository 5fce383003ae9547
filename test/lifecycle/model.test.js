import fc from "fast-check";
import { test } from "vitest";
import { agreesWithPlainModel, RUNS } from "./property.js";

test("in any order of commands, meshes and loads, the final picture is the plain model's", { timeout: 0 }, async () => {
  await fc.assert(agreesWithPlainModel, RUNS);
});
