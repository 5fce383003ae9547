import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium, openPage } from "../support/chromium.js";

/** Small, since Chromium draws in software here. */
const VIEWPORT = { width: 920, height: 640 };
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

/** A page's `script` that lets it draw two frames a second at most. */
export const SLOW_FRAMES = "requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 500)";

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
  return async (demo, path, { draws = true, onPhone = false, script, problem = /^$/ } = {}) => {
    const context = await browser.newContext(onPhone ? PHONE : { viewport: VIEWPORT });
    if (script) await context.addInitScript(script);
    // As in a hidden tab. A frame drawn in software on a busy machine can outlast a claim's window.
    if (!draws) await context.addInitScript("requestAnimationFrame = () => 0");
    const { page, errors } = await openPage(context, new URL(path, demo.url).href);
    opened.push({ page, errors });
    await page.waitForFunction(() => window.demo || !document.getElementById("problem").hidden, null, { polling: 100 });
    expect(await page.locator("#problem").textContent()).toMatch(problem);
    return page;
  };
}

/** Without waiting for frames, as a real click would: they are rare on a busy machine. */
export const press = (page, name) => page.getByRole("button", { name }).first().dispatchEvent("click");

/** The texts of those of these elements that are cut off, or that lie over another of them. */
export function cutOrCovered(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    const boxes = elements.map((element) => {
      const text = document.createRange();
      text.selectNodeContents(element);
      return text.getBoundingClientRect();
    });
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    return elements.flatMap((element, i) => {
      const room = element.closest(".pane").getBoundingClientRect();
      const isCut = boxes[i].right > Math.min(room.right, innerWidth) || element.scrollWidth > element.clientWidth;
      return isCut || boxes.some((other, j) => i !== j && overlap(boxes[i], other)) ? [element.textContent] : [];
    });
  });
}

/** Whether all of these elements are in the window at once, with nothing over their middles. */
export const areInReach = (locator) =>
  locator.evaluateAll(
    (elements) =>
      elements.length > 0 &&
      elements.every((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }),
  );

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
