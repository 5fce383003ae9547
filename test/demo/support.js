import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium, openPage } from "../support/chromium.js";

/** Small, since Chromium draws in software here. */
const VIEWPORT = { width: 920, height: 640 };

/** The built demo, in this process, so that a test can look at its authorities. */
export async function startDemo(options = {}) {
  const { startDemo } = await import("../../dist/demo/server.js");
  const reported = [];
  const demo = await startDemo({ models: [], host: "127.0.0.1", port: 0, report: (e) => reported.push(e), ...options });
  return { ...demo, reported };
}

/** Polls until `read` gives what is expected of it. */
export const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 100 });

/** One Chromium for a suite. The function that it returns opens a page, which must log no error before its test ends. */
export function useBrowser() {
  let browser;
  const opened = [];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    const pages = opened.splice(0);
    const errors = pages.flatMap((each) => each.errors);
    await Promise.all(pages.map(({ page }) => page.context().close()));
    expect(errors).toEqual([]);
  });
  return async (demo, path, { draws = true } = {}) => {
    const context = await browser.newContext({ viewport: VIEWPORT });
    // As in a hidden tab. A frame drawn in software on a busy machine can outlast a claim's window.
    if (!draws) await context.addInitScript("requestAnimationFrame = () => 0");
    const { page, errors } = await openPage(context, new URL(path, demo.url).href);
    opened.push({ page, errors });
    await page.waitForFunction(() => window.demo || !document.getElementById("problem").hidden, null, { polling: 100 });
    expect(await page.locator("#problem").textContent()).toBe("");
    return page;
  };
}

/** Without waiting for frames, as a real click would: they are rare on a busy machine. */
export const press = (page, name) => page.getByRole("button", { name }).first().dispatchEvent("click");

/** The farthest that any joint of one pane's figure is from its twin in another, in metres, within one frame. */
export function jointGap(page, first, second) {
  return page.evaluate(
    (names) => {
      const [a, b] = names.map((name) => {
        const { root } = window.demo.panes[name].screen.figure;
        const positions = [];
        root.traverse((node) => positions.push(node.getWorldPosition(node.position.clone())));
        return root.visible && positions;
      });
      return a && b ? Math.max(...a.map((position, i) => position.distanceTo(b[i]))) : Infinity;
    },
    [first, second],
  );
}
