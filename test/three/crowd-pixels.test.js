import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serveBundle } from "../../bench/pose/bundle-server.mjs";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";
import { hasModels, modelsDir } from "../support/shared.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const MODELS = {
  "/humanoid": here("../../dist/demo/humanoid.glb"),
  ...(hasModels && {
    "/knight": `${modelsDir}derived-meshopt/Knight.meshopt.glb`,
    "/robot": `${modelsDir}threejs-robot/RobotExpressive.glb`,
  }),
};

describe.skipIf(!hasChromium)("in Chromium a crowd has the pixels of clones under the mixer", () => {
  let browser;
  let server;
  let opened;
  beforeAll(async () => {
    const files = Object.fromEntries(Object.entries(MODELS).map(([url, file]) => [url, readFileSync(file)]));
    server = await serveBundle(here("crowd-page.js"), { pages: { "/": {} }, files });
    browser = await launchChromium();
    opened = await openPage(browser, server.url);
  });
  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  async function expectSame(...job) {
    const { covered, wrong, triangles } = await opened.page.evaluate((given) => compare(...given), job);
    expect(opened.errors.splice(0)).toEqual([]);
    expect(covered).toBeGreaterThan(3000);
    // Rounding may put a pixel on the other side of an edge.
    expect(wrong).toBeLessThan(covered / 200);
    return triangles;
  }

  test.each([
    "uneven and mirrored scales",
    "a scene that is placed inside the root",
    "morphs, a shader of the game's, and glass",
    "tints, hidden meshes and hidden members",
    "a pass with an override material",
  ])("with %s", (name) => expectSame("/humanoid", name));

  test("with shadows, while each pass leaves out the members that it cannot see", async () => {
    expect(await expectSame("/humanoid", "shadows, also from out of view")).toBeLessThan(0.7);
  });

  test.skipIf(!hasModels).each([
    ["/knight", 1.4],
    ["/robot", 2.5],
  ])("for the model %s", (url, size) => expectSame(url, "plain", size));
});
