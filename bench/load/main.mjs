// How long a page's first `loadModel` takes in Chromium, less the download.
// Usage: npm run bench -- load [model.glb] [--against CHECKOUT] [--runs 9]
// With --against, the build in another checkout takes turns with this one.
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium, openPage } from "../../test/support/chromium.js";
import { modelsDir } from "../../test/support/shared.js";
import { ISOLATED, serveBundle } from "../pose/bundle-server.mjs";

const KNIGHT = join(modelsDir, "kaykit-adventurers/Knight.glb");
const options = { against: { type: "string" }, runs: { type: "string", default: "9" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const model = positionals[0] ?? (existsSync(KNIGHT) ? KNIGHT : "dist/demo/humanoid.glb");
const page = join(import.meta.dirname, "page.mjs");
const serve = (entry) => serveBundle(entry, { pages: { "/": ISOLATED }, files: { "/model.glb": readFileSync(model) } });

const builds = [{ name: "this build", site: await serve(page), times: [] }];
if (values.against) {
  // "playhead" names the package that the importing file lies in.
  const copy = resolve(values.against, "load-page.mjs");
  copyFileSync(page, copy);
  builds.push({ name: values.against, site: await serve(copy).finally(() => rmSync(copy)), times: [] });
}

const browser = await launchChromium();
for (let run = 0; run < Number(values.runs); run++) {
  for (const { site, times } of builds) {
    // A new page has compiled nothing yet, as on a player's first visit.
    const { page } = await openPage(browser, site.url, { viewport: { width: 100, height: 100 } });
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Performance.enable");
    const threadMs = async () =>
      (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value * 1000;
    await page.evaluate(() => globalThis.download());
    const before = await threadMs();
    const wall = await page.evaluate(() => globalThis.measure());
    times.push({ wall, cpu: (await threadMs()) - before });
    await page.close();
  }
}
await browser.close();

console.log(`loadModel of ${model}, ${values.runs} runs`);
for (const { name, site, times } of builds) {
  site.close();
  const median = (kind) =>
    times
      .map((time) => time[kind])
      .sort((a, b) => a - b)
      [times.length >> 1].toFixed(0);
  console.log(`${name}: a median of ${median("wall")} ms, with ${median("cpu")} ms of CPU on the page's thread`);
}
