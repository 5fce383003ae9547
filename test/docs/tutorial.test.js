import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startApp } from "../../scripts/package/app.mjs";
import { expectMovement, freePort, PATIENT, picture, SMALL } from "../examples/support.js";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";
import { hasModels, modelsDir } from "../support/shared.js";

const tutorial = readFileSync("docs/tutorial.md", "utf8");
const blocks = (language) =>
  Array.from(tutorial.matchAll(new RegExp(`\`{3}${language}\n(.*?)\`{3}`, "gs")), ([, b]) => b);

function writeGame() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "playhead-tutorial-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [server, client, inspector] = blocks("js");
  const files = {
    "package.json": '{ "type": "module" }',
    "markers.json": blocks("json")[0],
    "index.html": blocks("html")[0],
    "server.js": server,
    "client.js": client + inspector,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  copyFileSync(join(modelsDir, "kaykit-adventurers/Knight.glb"), join(folder, "character.glb"));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/playhead"), "junction");
  symlinkSync(resolve("node_modules/three"), join(folder, "node_modules/three"), "junction");
  return folder;
}

test.skipIf(!hasModels || !hasChromium)("the tutorial's game runs", { timeout: 240_000 }, async () => {
  const { url, server, close } = await startApp(writeGame(), { port: await freePort() });
  onTestFinished(close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, url, SMALL);
  await expectMovement(page, errors);
  await openPage(browser, url, SMALL);
  await expect.poll(async () => (await picture(page)).figures, PATIENT).toBe(2);
  await page.evaluate("onclick()");
  await server.waitFor(/: hit\n/);
  expect(errors).toEqual([]);
});
