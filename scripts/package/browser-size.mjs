import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { root } from "./pack.mjs";

const NEEDED = "Replica, Catalog, PlayheadError";
/** Anything else, be it an engine, a Node module, glTF code or the authority, has no place in a player's download. */
const ALLOWED = /^dist\/(index\.js$|(base|catalog|playback|wire|presenter|replica)\/)/;

/** Bundles what a browser needs of the root entry as a game would, and weighs it. */
export async function check() {
  const entry = "\0entry";
  const source = `export { ${NEEDED} } from ${JSON.stringify(join(root, "dist/index.js"))};`;
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [
      { name: "entry", resolveId: (id) => (id === entry ? id : null), load: (id) => (id === entry ? source : null) },
    ],
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input: entry, preserveEntrySignatures: "strict", external: /^node:/ },
    },
  });
  const bytes = output.reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0);
  const included = output.flatMap(({ modules, imports }) => [
    ...imports,
    ...Object.keys(modules)
      .filter((id) => !id.startsWith("\0") && modules[id].renderedLength > 0)
      .map((id) => relative(root, id).replaceAll("\\", "/")),
  ]);
  const problems = included.filter((id) => !ALLOWED.test(id)).map((id) => `The bundle holds ${id}`);
  return { summary: `${NEEDED} take ${bytes} bytes, minified and gzipped`, problems };
}
