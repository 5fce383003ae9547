import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

const TSC = join(import.meta.dirname, "../../node_modules/typescript/bin/tsc");

test("a wrong state, track or event does not compile, even when the input's type is given", () => {
  const { status, stdout } = spawnSync(process.execPath, [TSC, "-p", import.meta.dirname], { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});
