import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ISOLATED, serveBundle } from "../../bench/pose/bundle-server.mjs";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";

const policy = (text) => ({ ...ISOLATED, "content-security-policy": text });
const CASES = [
  ["isolated", ISOLATED, "simd", undefined],
  ["plain", {}, "simd", /no shared memory/],
  ["no-wasm", policy("script-src 'self'"), "typed-arrays", /need WebAssembly/],
  ["no-workers", policy("script-src 'self' 'wasm-unsafe-eval'"), "simd", /worker-src blob:/],
  ["strict", policy("default-src 'self' 'wasm-unsafe-eval'; worker-src blob:"), "simd", undefined],
];

describe.skipIf(!hasChromium)("in Chromium, bundled with no settings", () => {
  let browser;
  let server;
  beforeAll(async () => {
    const pages = Object.fromEntries(CASES.map(([name, headers]) => [`/${name}`, headers]));
    server = await serveBundle(fileURLToPath(new URL("page.js", import.meta.url)), { pages });
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  test.each(CASES)("a page that is %s poses right", async (name, _, path, reason) => {
    const { page, errors } = await openPage(browser, `${server.url}/${name}`);
    const told = reason ? [expect.stringMatching(reason)] : [];
    expect(await page.evaluate(() => globalThis.result)).toEqual({
      path,
      threads: reason ? 1 : 2,
      isRight: true,
      told,
    });
    if (!reason) expect(errors).toEqual([]);
    await page.close();
  });
});
