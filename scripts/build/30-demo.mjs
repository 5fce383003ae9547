// Builds the demo into dist/demo: its character, its pages and, last, its server.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { build, runnerImport } from "vite";

const outDir = resolve("dist/demo");
const { exports, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
function sourceOf(name, condition) {
  const target = exports[name.replace("playhead", ".")];
  return resolve((target[condition] ?? target).replace("dist", "src").replace(/js$/, "ts"));
}
const isOurs = (name) => /^playhead($|\/)/.test(name);
const common = { configFile: false, logLevel: "error", publicDir: false };

async function writeCharacter() {
  const { module: humanoid } = await runnerImport("./apps/demo/humanoid/index.ts");
  writeFileSync(`${outDir}/humanoid.glb`, await humanoid.makeHumanoid());
  writeFileSync(`${outDir}/humanoid-armour.glb`, await humanoid.makeHumanoid({ look: "armour", motions: [] }));
}

/** The pages carry their own three.js, so the installed package needs none. */
function buildPages() {
  const fromSource = {
    name: "from-source",
    enforce: "pre",
    resolveId: (id) => (isOurs(id) ? sourceOf(id, "browser") : null),
  };
  return build({
    ...common,
    root: "apps/demo/pages",
    plugins: [fromSource],
    build: { outDir, emptyOutDir: false, target: "es2022", license: { fileName: "LICENSES.md" } },
  });
}

/** The server imports the built library beside it. A copy would have a PlayheadError of its own. */
function buildServer() {
  const besideLibrary = {
    name: "beside-library",
    enforce: "pre",
    resolveId(id, importer) {
      if (!isOurs(id) && !id.startsWith(".")) return null;
      const inSource = relative("src", isOurs(id) ? sourceOf(id, "node") : resolve(dirname(importer), id));
      if (inSource.startsWith("..")) return null;
      return { id: `../${inSource.replaceAll(sep, "/").replace(/ts$/, "js")}`, external: true };
    },
  };
  return build({
    ...common,
    plugins: [besideLibrary],
    ssr: { external: Object.keys(dependencies) },
    build: {
      ssr: resolve("apps/demo/server/index.ts"),
      outDir,
      emptyOutDir: false,
      rolldownOptions: { makeAbsoluteExternalsRelative: false, output: { entryFileNames: "server.js" } },
    },
  });
}

rmSync(outDir, { recursive: true, force: true });
mkdirSync(outDir, { recursive: true });
await writeCharacter();
try {
  await buildPages();
  await buildServer();
} catch (error) {
  // The library is of use without the demo. `playhead serve` and the demo's tests fail when it is missing.
  console.error(`The demo was not built: ${error.message}`);
}
