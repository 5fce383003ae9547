import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { installManifest } from "../../scripts/install-manifest.mjs";

const TSC = join(import.meta.dirname, "../../node_modules/typescript/bin/tsc");

test("the built types take the real Colyseus, ioredis, prom-client, pino and ws", () => {
  // Beside the example's packages, since the checkout's own do not include Colyseus.
  const folder = mkdtempSync(join(installManifest("examples/cluster"), "node_modules/.types-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync(join(import.meta.dirname, "support/typed-game.mts"), join(folder, "game.mts"));
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node";
  const { status, stdout } = spawnSync(process.execPath, [TSC, ...flags.split(" "), "game.mts"], {
    cwd: folder,
    encoding: "utf8",
  });
  expect([stdout, status]).toEqual(["", 0]);
});
