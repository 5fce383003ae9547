import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { hasChromium } from "../support/chromium.js";
import { areInReach, eventually, press, SLOW_FRAMES, startDemo, useBrowser } from "./support.js";

describe.skipIf(!hasChromium)("the arena", { timeout: 120_000 }, () => {
  let demo;
  let authority;
  beforeEach(async () => {
    demo = await startDemo();
    authority = demo.rooms.arena.authority;
  });
  // Declared before the browser's hooks, so that the pages close first.
  afterEach(async () => {
    await demo.close();
    expect(demo.reported).toEqual([]);
  });
  const open = useBrowser();

  async function enter({ latency = 150, ...options } = {}) {
    const page = await open(demo, "/arena", { draws: false, ...options });
    await page.getByLabel("Latency").fill(`${latency}`);
    await eventually(() => page.evaluate(() => demo.player.isReady && demo.replica.metrics().connection)).toBe(
      "connected",
    );
    await page.evaluate(() => demo.replica.preload(["combo-1", "combo-2", "combo-3"]));
    return { page, host: authority.host(await page.evaluate(() => demo.player.host.id)) };
  }
  const healthOfDummy = (page) => page.getByLabel("Dummy").evaluate((meter) => meter.value);

  // A page that is starved for half a second misses a window or a claim, as it should.
  test("the combo gives three hits on the server, and the smash one more", { retry: 2 }, async () => {
    const claims = [];
    authority.on("claim", ({ name, playback }) => claims.push(`${playback.clip.name} ${name}`));
    const { page } = await enter();
    await page.keyboard.down("j");
    await eventually(() => page.evaluate(() => demo.player.isActing)).toBe(false);
    await page.keyboard.up("j");
    await expect.poll(() => claims, { timeout: 5000 }).toEqual(["combo-1 hit", "combo-2 hit", "combo-3 hit"]);
    await eventually(() => healthOfDummy(page)).toBe(60);
    await eventually(() => page.evaluate(() => demo.player.isActing)).toBe(false);

    await page.keyboard.press("k");
    await eventually(() => healthOfDummy(page)).toBe(35);
    await page.getByText("−25 by marker").waitFor();
    expect(claims).toHaveLength(3);
  });

  test.each(["min", "max"])("the full combo lands at the latency slider's %s", { retry: 2 }, async (end) => {
    const { page } = await enter();
    const slider = page.getByLabel("Latency");
    await slider.fill(await slider.getAttribute(end));
    await press(page, "Combo");
    const verdicts = () => page.locator(".log li > b").allTextContents();
    await expect.poll(verdicts, { timeout: 10_000 }).toEqual(["−20 by claim", "−10 by claim", "−10 by claim"]);
    await eventually(() => healthOfDummy(page)).toBe(60);
  });

  test("cheating is refused with reasons, and does no more damage than one honest blow", { retry: 2 }, async () => {
    const { page } = await enter();
    await press(page, "Cheat");
    await page.getByText("Strike in the middle of a roll").waitFor();
    const answers = await page
      .locator(".log li")
      .evaluateAll((items) => items.map((item) => [...item.children].slice(0, 2).map((part) => part.textContent)));
    expect(Object.fromEntries(answers)).toMatchObject({
      "Claim before the blow lands": "outside-window",
      "One honest claim": "accepted",
      "The same claim, 5 more times": "duplicate",
      "Claim an invented marker": "unknown-marker",
      "Claim as the guard": "not-owner",
      "Make the dummy die": "not-owner",
      "Attack at 10× speed": "denied",
      "Attack unseen, at weight 0": "denied",
      "Roll at 3× speed": "denied",
      "Skip to the last blow": "denied",
      "Strike in the middle of a roll": "denied",
    });
    const reasonFor = (attempt) => page.locator(".log li", { hasText: attempt }).locator("small").textContent();
    expect(await reasonFor("at weight 0")).toMatch(/`weight` is not the state's/);
    expect(await reasonFor("middle of a roll")).toMatch(/no transition leads there from "roll"/);
    await eventually(() => healthOfDummy(page)).toBe(90);
    await eventually(() => page.evaluate(() => demo.player.isReady)).toBe(true);
    expect(await page.getByText("Your combo-1").count()).toBe(0);
    expect(await page.locator(".log li:has([data-tone=bad]):not(:has(small))").count()).toBe(0);
  });

  test("a roll moves the player by its travel, and the guard is drawn as far back as the slider says", async () => {
    const { page, host } = await enter();
    const place = () => page.evaluate(() => demo.player.place);
    const before = await place();
    await press(page, "Roll");
    await eventually(() => page.evaluate(() => demo.player.isActing)).toBe(false);
    const after = await place();
    expect(Math.hypot(after.x - before.x, after.z - before.z)).toBeCloseTo(2.4, 0);
    let travelled = 0;
    await eventually(() => (travelled += host.takeRootMotion().z)).toBeCloseTo(2.4, 2);

    await page.getByLabel("View delay").fill("800");
    const lagOfGuard = () => demo.replica.authorityNow() - demo.replica.host("guard").viewTime();
    await eventually(() => page.evaluate(lagOfGuard)).toBeCloseTo(0.8, 2);
  });

  test("on a phone a finger walks, the figures are large, and a blow into the air says so", async () => {
    const { page } = await enter({ onPhone: true, latency: 0 });
    expect(await areInReach(page.locator(".arena :is(.view, button)"))).toBe(true);
    const figureHeight = await page.evaluate(() => {
      const { camera, avatars, element } = demo.ring;
      const { position } = avatars.get(demo.player.host.id).root;
      camera.updateMatrixWorld();
      const [feet, head] = [0, 1.8].map((y) => position.clone().setY(y).project(camera).y);
      return ((head - feet) / 2) * element.clientHeight;
    });
    expect(figureHeight).toBeGreaterThan(80);

    const { x, y, width, height } = await page.locator(".stick").boundingBox();
    const browser = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x: x + width / 2, y: y + height / 2 });
    await touch("touchMove", { x: x + width / 2, y: y + height });
    await eventually(() => page.evaluate(() => demo.player.place.z)).toBeGreaterThan(3);
    await touch("touchEnd");
    await eventually(() => page.evaluate(() => demo.player.host.track("base").blend.map(Math.abs))).toEqual([0, 0]);
    // The guard passes by now and then, and takes the blow.
    await eventually(async () => {
      await press(page, "Smash");
      return page.getByText("hit nobody").count();
    }).toBeGreaterThan(0);
  });

  test("the inspector has the reasons of earlier refusals, covers no control, and shows a dropped connection", async () => {
    const { page } = await enter({ onPhone: true, draws: true, script: SLOW_FRAMES });
    await page.evaluate(async () => {
      await demo.player.host.play("combo-3").confirmed;
      await demo.replica.host("dummy").play("die").confirmed;
    });
    await press(page, "Inspector");
    await eventually(() => page.locator("playhead-inspector .refusals p").allTextContents()).toEqual([
      expect.stringMatching(/^not-owner \S/),
      expect.stringMatching(/^denied .*combo-3.*no transition leads there/),
    ]);
    for (const control of await page.locator("main :is(button, input)").all()) {
      await control.evaluate((element) => element.scrollIntoView({ block: "end" }));
      expect(await areInReach(control)).toBe(true);
    }
    const state = () => page.locator("playhead-inspector .connection").textContent();
    await eventually(state).toBe("connected");
    await press(page, "Drop the connection");
    await page.getByText("Not connected").waitFor();
    await eventually(state).toBe("offline");
    await eventually(state).toBe("connected");
  });

  test("a second tab sees the first run and swing at once, dance with it, and leave", async () => {
    const [first, second] = [await enter(), await enter({ draws: true })];
    const gaits = new Set();
    const swingsWhileRunning = () => {
      const layers = first.host.layersAt();
      for (const { track, content } of layers) if (track === "base") gaits.add(content.name);
      const isRunning = layers.some(({ content }) => content.name.startsWith("run"));
      return isRunning && layers.find(({ track }) => track === "action")?.mask.include;
    };
    await first.page.keyboard.down("s");
    await eventually(async () => {
      await first.page.keyboard.press("k");
      return swingsWhileRunning();
    }).toEqual(["@spine"]);
    await eventually(() => first.page.evaluate(() => demo.ring.footsteps)).toBeGreaterThan(0);
    expect([...gaits].join()).toMatch(/left|right|back/);
    await first.page.keyboard.up("s");

    await press(second.page, "Dance");
    await eventually(() => authority.hosts().every((host) => host.track("emote"))).toBe(true);
    authority.pause();
    const times = authority.hosts().map((host) => host.track("emote").time);
    authority.resume();
    expect(times).toHaveLength(4);
    expect(Math.max(...times) - Math.min(...times)).toBeLessThan(1 / 60);

    await eventually(() => second.page.locator(".tag").count()).toBe(4);
    await first.page.close();
    await eventually(() => second.page.locator(".tag").count()).toBe(3);
  });
});
