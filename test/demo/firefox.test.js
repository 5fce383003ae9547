import { expect, onTestFinished, test } from "vitest";
import { hasFirefox, launchFirefox } from "../support/firefox.js";
import { eventually, startDemo } from "./support.js";

/** What shows that a page is at work, beyond drawing. Each runs in the page. */
const SIGNS_OF_LIFE = {
  "/": () => demo.panes.observer.error < 0.1,
  "/lifecycle": () => document.querySelector(".pin").textContent.startsWith("dance@"),
  "/arena": () => demo.player.isReady && demo.ring.footsteps > 0,
};

/** Sets `hasDrawn` once a WebGL canvas holds something. It looks right after a frame, while the pixels are there. */
function watchCanvas() {
  const request = requestAnimationFrame;
  const sample = new OffscreenCanvas(32, 32).getContext("2d");
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      draw(time);
      const canvas = document.querySelector(".stage canvas");
      if (window.hasDrawn || !canvas?.width) return;
      sample.drawImage(canvas, 0, 0, 32, 32);
      window.hasDrawn = sample.getImageData(0, 0, 32, 32).data.some(Boolean);
    });
}

test.skipIf(!hasFirefox)("each page of the demo runs in Firefox", { timeout: 240_000 }, async () => {
  const demo = await startDemo();
  onTestFinished(demo.close);
  const { browser, close } = await launchFirefox();
  onTestFinished(close);
  const [page] = await browser.pages();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.evaluateOnNewDocument(watchCanvas);

  const index = await (await fetch(demo.url)).text();
  const paths = Array.from(index.matchAll(/<a href="(\/\w*)"/g), ([, path]) => path);
  expect(paths).toEqual(expect.arrayContaining([...Object.keys(SIGNS_OF_LIFE), "/crowd"]));
  for (const path of paths) {
    await page.goto(new URL(path, demo.url).href);
    const state = () => document.getElementById("problem").textContent || Boolean(window.demo && window.hasDrawn);
    await eventually(() => page.evaluate(state)).toBeTruthy();
    expect([path, await page.evaluate(state)]).toEqual([path, true]);
    if (SIGNS_OF_LIFE[path]) await eventually(() => page.evaluate(SIGNS_OF_LIFE[path])).toBe(true);
  }
  expect([errors, demo.reported]).toEqual([[], []]);
});
