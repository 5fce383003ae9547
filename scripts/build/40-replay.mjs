// Builds the page of `playhead replay` into dist/replay, with three.js inside, so that it needs no peer dependency.
import { build } from "vite";

await build({
  configFile: false,
  root: "apps/replay",
  base: "./",
  logLevel: "error",
  build: {
    outDir: "../../dist/replay",
    emptyOutDir: true,
    assetsDir: "",
    modulePreload: false,
    license: { fileName: "licenses.txt" },
  },
});
