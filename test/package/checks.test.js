import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { root } from "../../scripts/package/pack.mjs";

test.each([
  ["publint and attw find nothing in the tarball", "lint"],
  ["the reports in api/ are the API of the build", "api"],
  ["a browser's share of the root entry is small, and only the core", "size"],
])(
  "%s",
  (_, check) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, ["scripts/check-package.mjs", check], {
      cwd: root,
      encoding: "utf8",
    });
    expect(stdout + stderr).toMatch(new RegExp(`^ok ${check}: `));
    expect(status).toBe(0);
  },
  120_000,
);
