import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { root } from "./pack.mjs";

const NEEDED = "Replica, Catalog, PlayheadError";
/** Anything else, be it an engine, a Node module, glTF code or the authority, has no place in a player's download. */
const ALLOWED = /^dist\/(index\.js$|(base|catalog|playback|wire|presenter|replica)\/)/;
const CLIENT = { playhead: "Replica", "playhead/ws": "connect", "playhead/three": "threeEvaluator" };
const LOADERS = { "playhead/gltf": "loadModel", "playhead/baked": "clipLoader" };

/** Bundles the core, and a whole client with each loader, as a game would, and weighs them. */
export async function check() {
  const core = await bundle({ playhead: NEEDED });
  const included = core.flatMap(({ modules, imports }) => [
    ...imports,
    ...Object.keys(modules)
      .filter((id) => !id.startsWith("\0") && modules[id].renderedLength > 0)
      .map((id) => relative(root, id).replaceAll("\\", "/")),
  ]);
  const problems = included.filter((id) => !ALLOWED.test(id)).map((id) => `The bundle holds ${id}`);
  const sizes = [`${NEEDED} take ${weigh(core)} bytes, minified and gzipped`];
  for (const [entry, loader] of Object.entries(LOADERS)) {
    sizes.push(`a client with ${loader} ${weigh(await bundle({ ...CLIENT, [entry]: loader }))}`);
  }
  return { summary: sizes.join("; "), problems };
}

/** The chunks that give these names of each entry, without three.js. */
async function bundle(namesByEntry) {
  const input = join(root, "client.js");
  const source = Object.entries(namesByEntry)
    .map(([entry, names]) => `export { ${names} } from "${entry}";`)
    .join("\n");
  const { output } = await build({
    root,
    configFile: false,
    logLevel: "error",
    plugins: [
      { name: "entry", resolveId: (id) => (id === input ? id : null), load: (id) => (id === input ? source : null) },
    ],
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input, preserveEntrySignatures: "strict", external: /^(node:|three($|\/))/ },
    },
  });
  return output;
}

/** Leaves out the chunks that are loaded on demand. */
function weigh(chunks) {
  const loaded = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports } of loaded) {
    for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  }
  return [...loaded].reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0);
}
