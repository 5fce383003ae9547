// `playhead/ws` as bundlers find it through the package's `exports`.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "./support/sockets.js";

const BOT = `
import { Replica } from "playhead";
import { connect } from "playhead/ws";

const connection = connect(new Replica({ load: async () => null }), process.argv[2]);
connection.ready.then((id) => {
  console.log(id);
  connection.close();
});
`;

const bundle = (options) =>
  build({ stdin: { contents: BOT, resolveDir: import.meta.dirname }, bundle: true, logLevel: "silent", ...options });

test.each([
  ["cjs", "bot.cjs", ""],
  ["esm", "bot.mjs", 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);'],
])("a bot that esbuild bundles for Node as %s connects, far from any node_modules", async (format, file, js) => {
  const folder = mkdtempSync(join(tmpdir(), "playhead-bot-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, file);
  const { warnings } = await bundle({ platform: "node", format, outfile, banner: { js } });
  const { url } = await startServer({ identify: () => "bot" });
  const { stdout } = await promisify(execFile)(process.execPath, [outfile, url]);
  expect([stdout, warnings]).toEqual(["bot\n", []]);
});

test("a bundle for a page holds neither ws nor anything of Node", async () => {
  const { warnings, metafile, outputFiles } = await bundle({ write: false, metafile: true });
  const [{ inputs }] = Object.values(metafile.outputs);
  expect([warnings, Object.keys(inputs).filter((path) => path.includes("node_modules/ws"))]).toEqual([[], []]);
  expect(outputFiles[0].text).not.toContain("node:");
});
