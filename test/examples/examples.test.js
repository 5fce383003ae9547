import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startExample } from "../../scripts/package/examples.mjs";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";
import { expectMovement, freePort, PATIENT, picture, SMALL } from "./support.js";

async function start(name) {
  const example = await startExample(name, { port: await freePort() });
  onTestFinished(example.close);
  return example;
}

test("hit-server tells a hit from a miss by the pose at the marker", async () => {
  const { server, runClient } = await start("hit-server");
  await runClient();
  await server.waitFor(/far: .*\n/);
  expect(server.output()).toMatch(/\nnear: hit, .*\nfar: missed, .*\n$/);
});

describe.skipIf(!hasChromium)("in Chromium", { timeout: 240_000 }, () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function open(url) {
    const opened = await openPage(browser, url, SMALL);
    onTestFinished(() => opened.page.close());
    await expectMovement(opened.page, opened.errors);
    return opened;
  }

  test.each(["three", "react-colyseus"])("%s shows each player, and one's wave in the other's tab", async (name) => {
    const { url } = await start(name);
    const [first, second] = [await open(url), await open(url)];
    await expect.poll(() => picture(first.page), PATIENT).toMatchObject({ figures: 2 });
    const look = async () => {
      const widths = [];
      for (let frame = 0; frame < 20; frame++) widths.push((await picture(first.page)).width);
      return widths;
    };
    // A character stands in its wider rest pose for its first frames.
    const idleWidth = Math.min(...(await look()));
    const waveAndLook = async () => {
      await second.page.mouse.click(10, 10);
      return Math.max(...(await look()));
    };
    await expect.poll(waveAndLook, PATIENT).toBeGreaterThan(idleWidth + 4);
    await second.page.close();
    await expect.poll(() => picture(first.page), PATIENT).toMatchObject({ figures: 1 });
    expect([...first.errors, ...second.errors]).toEqual([]);
  });

  test("babylon shows the server's dancer", async () => {
    const { url } = await start("babylon");
    await open(url);
  });
});
