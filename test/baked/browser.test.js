import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { loadModel } from "playhead/gltf";
import { build } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import config from "../../vitest.config.mjs";
import { playhead } from "../cli/run.js";
import { makeGlb, makeMeshoptGltf, slide } from "../gltf/make-gltf.js";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";
import { httpServer, scratch } from "../support/scratch.js";

const POLL = { timeout: 30_000 };
// In each clip the hips' x is the time.
const hero = makeGlb({ clips: ["swing", "idle"].map((name) => ({ name, channels: [slide(2, 2)] })) });
const MARKERS = '{ "clips": { "move": { "markers": [{ "name": "hit", "time": 0.5 }] } } } // for the browser too';
const policies = (options) =>
  Object.fromEntries(
    ["phaseAligned", "replayOnce", "expireIfMissed"].map((lateBind) => [lateBind, ["swing", { lateBind, ...options }]]),
  );

describe.skipIf(!hasChromium)("in Chromium", () => {
  let browser;
  const site = {
    "": '<!doctype html><link rel="icon" href="data:,"><script type="module" src="page.js"></script>',
    "skeleton.glb": makeGlb({ clips: [] }),
    "packed.gltf": makeMeshoptGltf(),
    "markers.json": MARKERS,
  };

  beforeAll(async () => {
    const { output } = await build({
      configFile: false,
      logLevel: "error",
      resolve: config.resolve,
      build: {
        write: false,
        rollupOptions: {
          input: fileURLToPath(new URL("page.js", import.meta.url)),
          output: { entryFileNames: "page.js" },
        },
      },
    });
    for (const { fileName, code, source } of output) site[fileName] = code ?? source;
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Bakes the hero and opens the page. `sendSwing` answers each request for that clip's file. */
  async function open(sendSwing = (response, bytes) => response.end(bytes)) {
    const at = scratch({ "hero.glb": hero });
    const { clips } = JSON.parse((await playhead(at(), "bake", "hero.glb", "--out", "baked", "--json")).stdout);
    const url = await httpServer((request, response) => {
      const path = request.url.slice(1);
      if (path.endsWith(".js")) response.setHeader("content-type", "text/javascript");
      if (path.endsWith(".clip")) response.setHeader("cache-control", "max-age=31536000, immutable");
      const content = site[path] ?? readFileSync(at(path));
      if (path.endsWith(clips[0].uri)) sendSwing(response, content);
      else response.end(content);
    });
    const { page, errors } = await openPage(browser, url);
    onTestFinished(() => page.close());
    const step = (seconds) => page.evaluate((seconds) => window.step(seconds), seconds);
    return { page, errors, step, start: (plays) => page.evaluate((plays) => window.startScene(plays), plays) };
  }

  /** The swing comes a few bytes at a time, and its last ones only on `finish`. */
  async function openSlowly(plays) {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    let requests = 0;
    const scene = await open(async (response, bytes) => {
      requests++;
      for (let at = 0; at < bytes.length - 4; at += 32) {
        response.write(bytes.subarray(at, Math.min(at + 32, bytes.length - 4)));
        await sleep(20);
      }
      await released;
      response.end(bytes.subarray(-4));
    });
    await scene.start({ ...plays, bystander: ["idle", { hold: true }] });
    await expect.poll(async () => (await scene.step(0)).shown.bystander, POLL).toBe(0);
    const finish = async () => {
      release();
      await expect.poll(async () => (await scene.step(0)).shown.replayOnce, POLL).not.toBe(null);
      expect([requests, scene.errors]).toEqual([1, []]);
    };
    return { ...scene, finish };
  }

  test("a clip that comes halfway: in phase, from the start, or never", async () => {
    const { step, finish } = await openSlowly({
      ...policies({ missedAfter: 0.5 }),
      inTime: ["swing", { lateBind: "expireIfMissed" }],
    });
    expect((await step(1)).shown).toEqual({
      phaseAligned: null,
      replayOnce: null,
      expireIfMissed: null,
      inTime: null,
      bystander: 1,
    });
    await finish();
    const { shown, metrics } = await step(0.5);
    expect(shown).toEqual({ phaseAligned: 1.5, replayOnce: 0.5, expireIfMissed: null, inTime: 1.5, bystander: 1.5 });
    expect(metrics).toMatchObject({
      lateBind: { phaseAligned: 1, replayOnce: 1, expireIfMissed: 1 },
      resurrections: 0,
    });
  });

  test("a clip that comes after its end is shown by replayOnce alone, once", async () => {
    const { step, finish } = await openSlowly(policies());
    await step(3);
    await finish();
    expect((await step(1.5)).shown).toEqual({
      phaseAligned: null,
      replayOnce: 1.5,
      expireIfMissed: null,
      bystander: 2,
    });
    expect((await step(1)).shown.replayOnce).toBe(null);
  });

  test("a page in place of a clip is reported and retried past the cache, and disturbs no other playback", async () => {
    let requests = 0;
    const { start, step } = await open((response, bytes) => response.end(requests++ === 0 ? site[""] : bytes));
    await start({ hero: ["swing", { loop: true }], bystander: ["idle", { loop: true }] });
    const failure = { code: "content-failed", message: expect.stringMatching(/"swing".*an HTML page/) };
    await expect.poll(() => step(0), POLL).toMatchObject({ errors: [failure], shown: { hero: null, bystander: 0 } });
    await step(1.5);
    await expect.poll(() => step(0), POLL).toMatchObject({ errors: [failure], shown: { hero: 1.5, bystander: 1.5 } });
  });

  test("loadModel gives the pins that it gives in Node, and a baked folder poses", async () => {
    const { page, errors } = await open();
    const result = await page.evaluate(async () => {
      const models = [
        await window.loadModel("packed.gltf", { markers: "markers.json" }),
        await window.loadBakedModel("baked"),
      ];
      const xs = models.map(
        (model) => model.pose([{ content: model.clips[0], time: 0.5, weight: 1 }]).worldMatrix(0)[12],
      );
      return { clips: models[0].clips, xs };
    });
    const { clips } = await loadModel(site["packed.gltf"], { markers: Buffer.from(MARKERS) });
    expect([result, errors]).toEqual([{ clips, xs: [3, 0.5] }, []]);
  });
});
