import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mountInspector as mountInNode } from "playhead/inspector";
import { createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { COLORS } from "../../src/inspector/draw-track.ts";
import config from "../../vitest.config.mjs";
import { PATIENT } from "../examples/support.js";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";

test("without a page it points to explain", () => {
  expect(() => mountInNode({})).toThrow(/needs a page.*explain/);
});

describe.skipIf(!hasChromium)("in Chromium", { timeout: 180_000 }, () => {
  const cacheDir = mkdtempSync(join(tmpdir(), "playhead-inspector-"));
  let browser;
  let vite;
  beforeAll(async () => {
    const options = {
      configFile: false,
      root: import.meta.dirname,
      resolve: config.resolve,
      cacheDir,
      logLevel: "error",
    };
    vite = await (await createServer({ ...options, server: { host: "127.0.0.1", watch: null } })).listen();
    browser = await launchChromium();
  });
  afterAll(async () => {
    await Promise.all([browser?.close(), vite?.close()]);
    rmSync(cacheDir, { recursive: true, force: true });
  });

  async function open() {
    const { page, errors } = await openPage(browser, vite.resolvedUrls.local[0], {
      viewport: { width: 560, height: 720 },
    });
    onTestFinished(() => page.close());
    await page.waitForFunction(() => globalThis.run);
    const text = (selector) =>
      expect.poll(async () => (await page.locator(selector).allTextContents()).join("|"), PATIENT);
    return { page, errors, text };
  }

  /** Which of the legend's colours the timelines hold. */
  const colorsDrawn = (page) =>
    page.locator("canvas").evaluateAll((canvases, colors) => {
      const pixels = canvases.map((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data);
      const has = (data, rgb) => data.some((_, i) => i % 4 === 0 && rgb.every((x, j) => Math.abs(data[i + j] - x) < 6));
      const rgbOf = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
      return Object.keys(colors).filter((kind) => pixels.some((data) => has(data, rgbOf(colors[kind]))));
    }, COLORS);

  test("it shows a driven host's states and last transition, as text", async () => {
    const { page, errors, text } = await open();
    await page.evaluate(async () => {
      const graph = defineGraph({
        base: { start: "idle", states: { idle: { loop: true } } },
        "<b>arms</b>": { states: { wave: {} }, transitions: [{ from: null, to: "wave", on: "greet" }] },
      });
      room.authority.spawn("hero", { owner: "ada" });
      room.authority.spawn("guard");
      await room.advance(1);
      mountInspector(client.replica);
      globalThis.driver = graph.drive(client.replica.host("hero"));
      driver.update();
    });
    await text(".states").toBe("base: idle · <b>arms</b>: (empty)");
    await page.evaluate(() => driver.send("greet") && room.advance(1.2));
    await text(".states").toBe("base: idle · <b>arms</b>: wave");
    await text(".transition").toBe("last: <b>arms</b> (empty) → wave on greet, 1 s ago");
    expect(errors).toEqual([]);
  });

  test("it draws playbacks, markers, predictions and waits, and says why something is not showing", async () => {
    const { page, errors, text } = await open();
    await page.evaluate(async () => {
      room.authority.spawn("guard").play("walk", { loop: true });
      room.authority.spawn("ghost").play("idle", { loop: true });
      room.authority.spawn("hero", { owner: "ada" }).play("idle", { loop: true });
      for (const id of ["guard", "hero"]) client.show(id);
      await room.advance(1);
      mountInspector(client.replica);
      await run(1);
      const hero = client.replica.host("hero");
      hero.play("walk", { loop: true, fadeIn: 0.6 });
      await run(1);
      hero.play("attack", { track: "arms", fadeIn: 0.1, fadeOut: 0.3 });
      room.authority.host("guard").play("lost", { track: "emote" });
      await run(1.6);
      hero.play("bow", { track: "arms" });
      room.authority.host("guard").play("wave", { delay: 5 });
      await run(2);
    });
    await text("h3").toBe("heroyours|guard|ghost");
    await text("[data-status=waiting] .sentence").toMatch(/lost.*HTTP 404/);
    await text(".errors").toMatch(/content-failed/);
    await text(".connection").toBe("connected");
    await text(".headline dd").toMatch(/^20\d ms\|0\.000 s\|[\d.]+ k?B\/s\|[\d.]+ k?B\/s$/);
    expect(await colorsDrawn(page)).toEqual(Object.keys(COLORS));
    expect(errors).toEqual([]);
  });

  test("names stay text, a large room is paged and filtered, and the game hears none of it", async () => {
    const { page, errors, text } = await open();
    const name = "<img src=x onerror=alert(1)>\u202e";
    await page.evaluate(async (name) => {
      room.catalog.publish({ name, version: "1", duration: 1 });
      room.authority.spawn(name).play(name, { track: name, loop: true });
      for (let i = 0; i < 2000; i++) room.authority.spawn(`npc-${i}`);
      await room.advance(3);
      mountInspector(client.replica, { parent: document.getElementById("side") });
      globalThis.inputs = 0;
      for (const type of ["keydown", "pointerdown", "click"]) addEventListener(type, () => globalThis.inputs++);
    }, name);
    await text("#side .count").toBe("1–5 of 2,001");
    await page.getByLabel("Next hosts").click();
    await text(".count").toBe("6–10 of 2,001");
    await page.getByLabel("Filter hosts").pressSequentially("IMG");
    await text(".name").toBe("<img src=x onerror=alert(1)>\\u202e|<img src=x onerror=alert(1)>\\u202e");
    expect([await page.locator("img").count(), await page.evaluate(() => globalThis.inputs), errors]).toEqual([
      0,
      0,
      [],
    ]);
  });

  /** A walking guard and some bystanders, under a floating inspector. `keys` has what the game hears. */
  async function openOnGuard() {
    const opened = await open();
    await opened.page.evaluate(async () => {
      room.authority.spawn("guard").play("walk", { loop: true });
      room.authority.spawn("hero", { owner: "ada" }).play("idle", { loop: true });
      for (let i = 0; i < 6; i++) room.authority.spawn(`npc-${i}`);
      for (const id of ["guard", "hero"]) client.show(id);
      await room.advance(1);
      mountInspector(client.replica);
      globalThis.keys = "";
      addEventListener("keydown", ({ key }) => {
        globalThis.keys += key;
      });
    });
    await opened.text(".count").toBe("1–5 of 8");
    return opened;
  }

  test("while frozen the filter takes text and the count holds, and a clicked button keeps no key", async () => {
    const { page, text } = await openOnGuard();
    await text(".ruler span").toBe("−8 s|−6 s|−4 s|−2 s|0 s");
    await page.getByLabel("Freeze the timeline").click();
    await page.keyboard.type("w ");
    await page.evaluate(async () => {
      room.authority.spawn("npc-late");
      await run(0.5);
      await new Promise((resolve) => setTimeout(resolve, 600));
    });
    await page.getByLabel("Filter hosts").click();
    await page.keyboard.type("npc");
    await text(".count").toBe("1–5 of 6");
    await page.getByLabel("Next hosts").click();
    await text("h3").toBe("npc-5was not in the list when it froze");
    await page.keyboard.type("d");
    expect(await page.evaluate(() => keys)).toBe("w d");
    await page.getByLabel("Freeze the timeline").click();
    await text(".count").toBe("6–7 of 7");
  });

  test("each refusal stays with its reason, and a refused hit loses its green mark", async () => {
    const { page, errors, text } = await openOnGuard();
    await page.evaluate(async () => {
      const hero = client.replica.host("hero");
      for (let i = 0; i < 2; i++) hero.play("bow", { track: "arms" });
      await run(0.5);
      globalThis.blow = hero.play("attack", { track: "arms" });
      await run(1.5);
    });
    expect(await colorsDrawn(page)).toContain("claim");
    await page.evaluate(async () => {
      blow.claim("hit");
      await run(0.5);
    });
    await expect.poll(() => colorsDrawn(page), PATIENT).not.toContain("claim");
    await page.evaluate(() => room.advance(20));
    await text(".refusals li > bdi").toBe("hero: claim hit of attack|hero: play bow");
    await text(".refusals p").toMatch(/^(outside-window|stale) \w.*\|denied <b>knights<\/b> do not bow$/);
    await text(".refusals .note").toMatch(/^20 s ago\|2 times, last 22 s ago$/);
    expect(errors).toEqual([]);
  });

  test("it can be dragged, but not out of the window", async () => {
    const { page } = await openOnGuard();
    const corner = async () => {
      const { x, y } = await page.locator("playhead-inspector").boundingBox();
      return [x, y];
    };
    await page.mouse.move(120, 30);
    await page.mouse.down();
    await page.mouse.move(70, 230);
    expect(await corner()).toEqual([38, 212]);
    await page.mouse.move(1, 1);
    await page.mouse.up();
    expect(await corner()).toEqual([0, 0]);
  });

  test("a line on which nothing arrives is not called connected, and has no round trip", async () => {
    const { page, text } = await openOnGuard();
    await page.evaluate(() => client.network.set({ loss: 1 }));
    const runAndRead = async () => {
      await page.evaluate(() => room.advance(0.5));
      return page.locator(".connection").textContent();
    };
    await expect.poll(runAndRead, { ...PATIENT, interval: 300 }).toMatch(/^nothing heard for \d+ s$/);
    await text(".headline dd").toMatch(/^–\|/);
    await page.evaluate(() => client.network.set({ loss: 0 }));
    await expect.poll(runAndRead, PATIENT).toBe("connected");
  });

  test("freezing holds the picture, and closing ends all work", async () => {
    const { page, text } = await open();
    await page.evaluate(async () => {
      room.authority.spawn("guard").play("walk", { loop: true });
      client.show("guard");
      await room.advance(1);
      globalThis.inspector = mountInspector(client.replica);
    });
    await text("h3").toBe("guard");
    const pictureAfterRun = async () => {
      await page.evaluate(() => run(0.4));
      return page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
    };
    expect(await pictureAfterRun()).not.toBe(await pictureAfterRun());
    await page.getByLabel("Freeze the timeline").click();
    expect(await pictureAfterRun()).toBe(await pictureAfterRun());
    const after = await page.evaluate(async () => {
      globalThis.inspector.close();
      let reads = 0;
      client.replica.now = () => reads++;
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
      return [reads, document.querySelector("playhead-inspector")];
    });
    expect(after).toEqual([0, null]);
  });
});
