// The packed package in the apps that people have: beside other versions of its peers, bundled, and type-checked.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { pack, root } from "../../scripts/package/pack.mjs";
import { makeMeshoptGltf } from "../gltf/make-gltf.js";

const SERVER_ENTRIES = ["", "/gltf", "/baked", "/pose", "/workers", "/recording", "/ws", "/ws-server", "/testing"];
const BROWSER_ENTRIES = ["", "/gltf", "/baked", "/pose", "/recording", "/ws", "/three", "/testing", "/inspector"];
const OLDER_PEERS = {
  react: "18.3.1",
  "@react-three/fiber": "8.18.0",
  "@colyseus/core": "0.16.0",
  "@colyseus/sdk": "0.17.0",
};

let app;
const run = (command, ...args) =>
  promisify(execFile)(command, args, { cwd: app }).then(
    ({ stdout }) => stdout,
    ({ stdout, stderr }) => expect.fail(stdout + stderr),
  );
const importAll = (entries) => entries.map((entry, i) => `export * as entry${i} from "playhead${entry}";`).join("\n");

function write(name, content) {
  mkdirSync(dirname(join(app, name)), { recursive: true });
  writeFileSync(join(app, name), content);
  return join(app, name);
}

beforeAll(async () => {
  app = realpathSync(mkdtempSync(join(tmpdir(), "playhead-bundling-")));
  // npm looks only at a peer's version, so an empty package stands in for each.
  const dependencies = { playhead: `file:${pack(app)}` };
  for (const [name, version] of Object.entries(OLDER_PEERS)) {
    dependencies[name] = `file:${dirname(write(`peers/${name}/package.json`, JSON.stringify({ name, version })))}`;
  }
  write("package.json", JSON.stringify({ type: "module", dependencies }));
  await run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", "--install-links");
}, 600_000);
afterAll(() => rmSync(app, { recursive: true, force: true }));

test("it installs beside older versions of its peers", async () => {
  expect(await run("npm", "ls", "--install-links", "react", "@colyseus/core")).toContain("react@18.3.1");
});

test("a browser's bundle needs no Node module, and no glTF library", async () => {
  const { metafile, warnings } = await build({
    entryPoints: [write("client.js", importAll(BROWSER_ENTRIES))],
    bundle: true,
    format: "esm",
    external: ["three"],
    metafile: true,
    write: false,
  });
  expect(warnings).toEqual([]);
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports.map(({ path }) => path));
  expect(imports.filter((path) => /^node:|gltf-transform|disabled/.test(path))).toEqual([]);
});

test.each([
  ["cjs", 'export { serve } from "playhead/ws-server";'],
  // esbuild's ES modules cannot hold a CommonJS package that requires Node's own, as ws does.
  ["esm", ""],
])("a server bundled as %s reads a model and its markers file", async (format, more) => {
  write("hero.gltf", makeMeshoptGltf());
  write("hero.json", '{ "clips": { "move": { "markers": [{ "name": "hit", "time": 0.5 }] } }, } // comment');
  const source = `${more}
    import { loadModel } from "playhead/gltf";
    loadModel("hero.gltf", { markers: "hero.json" }).then(({ clips }) => console.log(clips[0].markers[0].name));`;
  const outfile = join(app, `out/server.${format === "esm" ? "mjs" : "cjs"}`);
  await build({ entryPoints: [write(`${format}.js`, source)], bundle: true, platform: "node", format, outfile });
  expect(await run(process.execPath, outfile)).toBe("hit\n");
});

test("a server compiles without the DOM's types", async () => {
  mkdirSync(join(app, "node_modules/@types"), { recursive: true });
  symlinkSync(join(root, "node_modules/@types/node"), join(app, "node_modules/@types/node"), "junction");
  write("server.ts", importAll([...SERVER_ENTRIES, "/colyseus"]));
  const compilerOptions = { module: "nodenext", lib: ["es2022"], types: ["node"], strict: true, noEmit: true };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["server.ts"] }));
  expect(await run(process.execPath, join(root, "node_modules/typescript/bin/tsc"))).toBe("");
});
