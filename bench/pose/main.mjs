// npm run bench -- pose [speed] [moving] [aim] [fallback] [memory] [garbage] [accuracy] [scaling] [workers] [chromium] [drawn] [--model file.glb]
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { installManifest } from "../../scripts/install-manifest.mjs";
import { hasChromium, launchChromium, openPage } from "../../test/support/chromium.js";
import { modelsDir } from "../../test/support/shared.js";
import { ISOLATED, serveBundle } from "./bundle-server.mjs";

const here = (path) => join(import.meta.dirname, path);
const { values, positionals } = parseArgs({ options: { model: { type: "string" } }, allowPositionals: true });
const file =
  values.model ??
  [join(modelsDir, "kaykit-adventurers/Knight.glb"), here("../../dist/demo/humanoid.glb")].find(existsSync);

const COUNT = 1000;
const MODES = ["headless", "direct", "bones"];

function measure(figure, options = {}, flags = []) {
  const job = JSON.stringify({ figure, file, mode: "headless", count: COUNT, ...options });
  const args = ["--expose-gc", ...flags, here("figure.mjs"), job];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }));
}

const print = (label, text) => console.log(`${label.padEnd(20)}${text}`);

const ms = (time) => `${time.toFixed(2)} ms`;
const versus = ([theirs, ours]) => `three.js ${ms(theirs)}, Playhead ${ms(ours)}: ${(theirs / ours).toFixed(1)}×`;
const gain = ([one, two]) =>
  `${10 * COUNT} headless: one thread ${ms(one)}, two ${ms(two)}: ${(one / two).toFixed(2)}×`;

const PARTS = {
  speed() {
    for (const mode of MODES) print(mode, versus(measure("speed", { mode })));
  },
  moving() {
    print("moving, local", versus(measure("moving")));
    print("moving, observed", versus(measure("moving", { isNetworked: true })));
  },
  aim() {
    for (const mode of MODES) {
      const [plain, aiming] = measure("aim", { mode });
      print(`aim, ${mode}`, `${ms(plain)} without, ${ms(aiming)} with: ${(aiming / plain).toFixed(1)}×`);
    }
  },
  fallback() {
    const flags = ["--import", pathToFileURL(here("../../test/support/no-wasm.mjs")).href];
    for (const mode of MODES) print(`${mode}, no wasm`, versus(measure("speed", { mode }, flags)));
  },
  memory() {
    const [theirs, ours] = measure("memory").map((bytes) => bytes / 1000);
    const text = `three.js ${theirs.toFixed(0)} KB, Playhead ${ours.toFixed(1)} KB a character, with its host and playbacks`;
    print("memory", text);
  },
  garbage() {
    for (const mode of MODES) {
      const bytes = measure("garbage", { mode });
      print(`garbage, ${mode}`, `${bytes.toFixed(0)} B a frame`);
    }
  },
  accuracy() {
    const [onModel, anyAngle] = measure("accuracy");
    const text = `${onModel.toFixed(3)}° on the model's clips, ${anyAngle.toFixed(3)}° at any angle`;
    print("error from slerp", text);
  },
  scaling() {
    const [small, large] = measure("scaling");
    const text = `${COUNT} in ${ms(small)}, ${10 * COUNT} in ${ms(large)}: ${(large / small).toFixed(1)}×`;
    print("scaling", text);
  },
  workers: () => print("workers", gain(measure("workers", { count: 10 * COUNT }))),
  chromium: () =>
    inChromium("page.mjs", async (inPage) => {
      for (const mode of MODES) print(`  ${mode}`, versus(await inPage("speed", { mode, count: COUNT })));
      print("  workers", gain(await inPage("workers", { mode: "headless", count: 10 * COUNT })));
    }),
  drawn() {
    installManifest("bench/pose/peer");
    return inChromium("drawn-page.mjs", async (inPage) => {
      const sides = await inPage("drawn", { count: COUNT });
      const labels = { mixer: "clones, mixer", instanced: "instanced-mesh", playhead: "threeCrowd" };
      for (const [side, { ms: time, draws }] of Object.entries(sides)) {
        print(`  ${labels[side]}`, `${ms(time)} a frame, draws: ${draws}, ${(sides.mixer.ms / time).toFixed(1)}×`);
      }
    });
  },
};

/** Gives `use` a function that measures a figure of that script in a new page. */
async function inChromium(script, use) {
  if (!hasChromium) return print("Chromium", "skipped. To run it: sudo apt-get install chromium");
  const server = await serveBundle(here(script), { pages: { "/": ISOLATED }, files: { "/model": readFileSync(file) } });
  const browser = await launchChromium();
  try {
    print("Chromium", browser.version());
    await use(async (...job) => {
      const { page, errors } = await openPage(browser, server.url);
      const result = await page
        .evaluate(([figure, options]) => bench[figure](options), job)
        .finally(() => page.close());
      if (errors.length > 0) throw new Error(errors[0]);
      return result;
    });
  } finally {
    await browser.close();
    server.close();
  }
}

if (!positionals.every((name) => Object.hasOwn(PARTS, name)) || !existsSync(file)) {
  console.error(`Usage: npm run bench -- pose [${Object.keys(PARTS).join("|")}]… [--model an-existing-file.glb]`);
  process.exit(2);
}
console.log(
  `${COUNT} of ${basename(file)}. ${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}.`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[name]();
