import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium } from "../support/chromium.js";
import {
  areInReach,
  cutOrCovered,
  eventually,
  jointGap,
  press,
  SLOW_FRAMES,
  startDemo,
  useBrowser,
} from "./support.js";

describe.skipIf(!hasChromium)("the demo's pages", { timeout: 120_000 }, () => {
  const open = useBrowser();
  let demo;
  beforeAll(async () => {
    demo = await startDemo();
  });
  afterAll(async () => {
    await demo.close();
    expect(demo.reported).toEqual([]);
  });

  test("Sync: a late joiner has the early client's joint positions, and a broadcast does not", async () => {
    const page = await open(demo, "/", { draws: false });
    const pane = (name, read) => page.evaluate(`(${read})(demo.panes.${name})`);
    const idOfLate = () => pane("late", ({ screen }) => screen.client?.connection.id ?? "");
    await eventually(idOfLate).not.toBe("");
    const before = await idOfLate();

    await press(page, "Join late");
    await eventually(async () => ![before, ""].includes(await idOfLate())).toBe(true);
    // Several times over, so that passing through the same pose by chance is not enough.
    for (let i = 0; i < 5; i++) await eventually(() => jointGap(page, "observer", "late")).toBeLessThan(0.005);
    await eventually(() => pane("late", ({ error }) => error ?? 1)).toBeLessThan(0.01);

    // A broadcast that is a whole cycle late looks right. Here it is 0.3 s late, and the clip takes 2.4 s.
    await page.getByLabel("Loss").fill("0");
    const hero = demo.rooms.sync.authority.host("hero");
    const first = hero.track("base").id;
    await press(page, /^dance$/);
    await eventually(() => hero.track("base").id).not.toBe(first);
    await eventually(() => pane("broadcast", ({ screen }) => screen.shown?.id)).toBe(hero.track("base").id);
    await eventually(() => pane("broadcast", ({ error }) => error ?? 0)).toBeGreaterThan(0.05);
    await eventually(() => jointGap(page, "observer", "broadcast")).toBeGreaterThan(0.1);
    await eventually(() => jointGap(page, "player", "late")).toBeLessThan(0.01);
  });

  test("Sync: a dropped client catches up with what was played while it was away", async () => {
    const page = await open(demo, "/", { draws: false });
    const observer = () =>
      page.evaluate(() => [demo.panes.observer.screen.status, demo.panes.observer.screen.shown?.id]);
    const hero = demo.rooms.sync.authority.host("hero");
    await eventually(observer).toEqual(["online", hero.track("base").id]);
    await press(page, "Drop the connection");
    await eventually(async () => (await observer())[0]).toBe("offline");
    const { id } = hero.play("wave");
    await eventually(observer).toEqual(["online", id]);
  });

  test("Sync: on a slow page it says so, and less than a frame off is not red", async () => {
    const page = await open(demo, "/", { onPhone: true, script: SLOW_FRAMES });
    await page.getByText(/draws only [\d.]+ frames a second/).waitFor();
    const toneWhenOffBy = (seconds) =>
      page.evaluate((seconds) => {
        const pane = demo.panes.observer;
        const { shown } = pane.screen;
        if (shown) pane.update({ id: shown.id, time: shown.time + seconds, duration: 9 }, demo.frameRate.interval);
        return pane.element.querySelector("output").dataset.tone;
      }, seconds);
    await eventually(() => toneWhenOffBy(0.1)).toBe("warn");
    expect([await toneWhenOffBy(0.005), await toneWhenOffBy(60)]).toEqual(["good", "bad"]);

    await page.locator("#page").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
    expect(await areInReach(page.locator(".view, .chip:first-child"))).toBe(true);
  });

  test("without WebGL a page says so, and stops saying that it loads", async () => {
    const script = "HTMLCanvasElement.prototype.getContext = () => null";
    const page = await open(demo, "/arena", { script, problem: /no WebGL 2/ });
    expect(await page.locator("main").textContent()).toBe("");
    expect(demo.rooms.arena.authority.hosts()).toHaveLength(2);
  });

  test("Lifecycle: on a phone no label is cut off, and each control is in sight with its panes", async () => {
    const page = await open(demo, "/lifecycle", { draws: false, onPhone: true });
    await eventually(() => page.locator(".pin", { hasText: "@" }).count()).toBe(4);
    expect(await cutOrCovered(page, ".title h2, .title p, .pane footer p")).toEqual([]);
    const experiments = await page.locator(".experiment").all();
    expect(experiments).toHaveLength(3);
    for (const experiment of experiments) {
      await experiment.evaluate((element) => element.scrollIntoView());
      expect(await areInReach(experiment.locator(".view, button, input"))).toBe(true);
    }
  });

  test("Lifecycle: each policy does its job on one slow download", async () => {
    const page = await open(demo, "/lifecycle");
    const starts = () => page.evaluate(() => demo.policies.panes.map(({ seen }) => seen?.from ?? "never"));
    const isAsPromised = ([aligned, replayed, expired]) => aligned >= 1.2 && replayed < 0.3 && expired === "never";
    await eventually(starts).toSatisfy(isAsPromised);
    const metrics = await page.evaluate(() => demo.policies.client.replica.metrics());
    expect(metrics.resurrections).toBe(0);
    await eventually(() =>
      page.locator("tr", { hasText: "expireIfMissed" }).locator("td").first().textContent(),
    ).toMatch(/^[1-9]/);
  });

  test("Lifecycle: a mesh is swapped mid-crossfade, and a late joiner gets the pinned version", async () => {
    const page = await open(demo, "/lifecycle", { draws: false });
    await eventually(() => page.evaluate(() => demo.swap.client.replica.hosts().some((host) => host.owned))).toBe(true);
    await press(page, "Swap the mesh");
    await page.getByText(/swapped at \d+ %/).waitFor();
    await eventually(() => page.evaluate(() => demo.swap.client.replica.metrics().evaluatorRebuilds)).toBe(1);

    const { catalog } = demo.rooms.lifecycle.authority;
    const pinned = catalog.get("dance").version;
    await press(page, "Publish a new version");
    await eventually(() => catalog.get("dance").version).not.toBe(pinned);
    const pins = [pinned, catalog.get("dance").version].map((version) => `dance@${version.slice(0, 6)}`);
    await eventually(() => page.locator(".pin").allTextContents()).toEqual([...pins, ...pins]);
    for (const part of ["swap", "early", "late"]) {
      await eventually(() => page.evaluate((name) => demo[name].client.replica.metrics().pending, part)).toBe(0);
    }
  });

  test("Crowd: each engine has a cost, and moves its figures", async () => {
    const page = await open(demo, "/crowd");
    for (const [i, name] of ["three.js mixer", "Playhead, bones", "Playhead, direct"].entries()) {
      await press(page, name);
      const skin = () =>
        page.evaluate((i) => {
          const { root } = demo.rows[i].troupe.engine;
          return root.parent && root.getObjectByProperty("isSkinnedMesh", true).skeleton.boneMatrices.join();
        }, i);
      const before = await skin();
      expect(before).toMatch(/^[-\d.e,]+$/);
      await eventually(skin).not.toBe(before);
      await eventually(() => page.getByRole("button", { name }).textContent()).toMatch(/\d ms/);
    }

    await press(page, "Playhead, crowd");
    expect(await page.getByRole("button", { name: "Playhead, crowd" }).textContent()).toMatch(/\d ms/);
    const tintsAfterClick = async () => {
      const position = await page.evaluate(() => {
        const { camera, element } = demo.view;
        const { x, y } = camera.position.clone().set(0, 1, 0).project(camera);
        return { x: ((1 + x) * element.clientWidth) / 2, y: ((1 - y) * element.clientHeight) / 2 };
      });
      await page.locator(".view").click({ position, force: true });
      return page.evaluate(() =>
        demo.rows[3].troupe.engine.crowd.members.some(({ tint }) => tint.getHex() !== 0xffffff),
      );
    };
    await eventually(tintsAfterClick).toBe(true);
  });
});
