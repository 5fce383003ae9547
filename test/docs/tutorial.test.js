import { copyFileSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startApp } from "../../scripts/package/app.mjs";
import { expectMovement, freePort, PATIENT, picture, SMALL } from "../examples/support.js";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";
import { scratch } from "../support/scratch.js";
import { hasModels, modelsDir } from "../support/shared.js";

const tutorial = readFileSync("docs/tutorial.md", "utf8");
const blocks = (language) =>
  Array.from(tutorial.matchAll(new RegExp(`\`{3}${language}\n(.*?)\`{3}`, "gs")), ([, b]) => b);

function writeGame({ hasAvatar = false } = {}) {
  const [graph, server, character, client, cheat, avatar] = blocks("js");
  const files = {
    "package.json": '{ "type": "module" }',
    "markers.json": blocks("json")[0],
    "index.html": blocks("html")[0],
    "server.js": server,
    "graph.js": graph,
    "character.js": hasAvatar ? avatar : character,
    "client.js": client + cheat,
  };
  const folder = realpathSync(scratch(files)());
  copyFileSync(join(modelsDir, "kaykit-adventurers/Knight.glb"), join(folder, "character.glb"));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/playhead"), "junction");
  symlinkSync(resolve("node_modules/three"), join(folder, "node_modules/three"), "junction");
  if (hasAvatar) {
    symlinkSync(resolve("node_modules/@pixiv"), join(folder, "node_modules/@pixiv"), "junction");
    copyFileSync(join(modelsDir, "humanoids/debug_robot.vrm"), join(folder, "avatar.vrm"));
  }
  return folder;
}

async function openGame(options) {
  const { url, server, close } = await startApp(writeGame(options), { port: await freePort() });
  onTestFinished(close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, url, SMALL);
  await expectMovement(page, errors);
  const text = (selector) => expect.poll(async () => (await page.locator(selector).allTextContents()).join(), PATIENT);
  return { url, server, browser, page, errors, text };
}

describe.skipIf(!hasModels || !hasChromium)("the tutorial's game", { timeout: 240_000 }, () => {
  test("attacks, refuses a cheat, and shows a second player", async () => {
    const { url, server, browser, page, errors, text } = await openGame();
    await page.evaluate("onclick()");
    await server.waitFor(/: hit\n/);
    await text(".states").toBe("base: move · arms: (empty)");
    await page.evaluate("oncontextmenu(new Event('contextmenu'))");
    await text(".refusals").toContain('no transition leads there from "attack"');
    await openPage(browser, url, SMALL);
    await expect.poll(async () => (await picture(page)).figures, PATIENT).toBe(2);
    expect(errors).toEqual([]);
  });

  test("runs with a VRM avatar", async () => {
    const { errors } = await openGame({ hasAvatar: true });
    expect(errors).toEqual([]);
  });
});
