import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const { exports } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));

// Tests import the package by its public names, and get the source, so they need no build.
const alias = Object.entries(exports)
  .map(([subpath, target]) => [subpath, target.node ?? target])
  .filter(([, file]) => file.endsWith(".js"))
  .map(([subpath, file]) => ({
    find: new RegExp(`^playhead${subpath.slice(1)}$`),
    replacement: fileURLToPath(new URL(file.replace("dist", "src").replace(/\.js$/, ".ts"), import.meta.url)),
  }));

export default defineConfig({
  resolve: { alias },
  test: {
    include: ["test/**/*.test.{js,jsx}"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    globalSetup: "test/support/kernel.js",
  },
});
