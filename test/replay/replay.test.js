import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { Authority, Catalog } from "playhead";
import { loadCatalog } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { record } from "playhead/recording";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startProcess } from "../../scripts/package/app.mjs";
import { root } from "../../scripts/package/pack.mjs";
import { contentHash } from "../../src/files/hash.ts";
import { PATIENT } from "../examples/support.js";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";

const CLI = join(root, "dist/cli/main.js");
const HUMANOID = join(root, "dist/demo/humanoid.glb");
const MARKUP = "<img src=x onerror=alert(1)>";
const folder = mkdtempSync(join(tmpdir(), "playhead-replay-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function save(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return name;
}

/** Twelve seconds of a room. `script` has what happens, by the second. */
function recordRoom(catalog, script) {
  let now = 0;
  const authority = new Authority({ catalog, nowSeconds: () => now });
  const chunks = [];
  const recorder = record(authority, (chunk) => chunks.push(Buffer.from(chunk)));
  for (let tick = 0; tick <= 240; tick++) {
    now = tick / 20;
    script[now]?.(authority);
    authority.update();
  }
  recorder.stop();
  return Buffer.concat(chunks);
}

const { catalog } = await loadModel(HUMANOID);
const room = recordRoom(catalog, {
  0: (authority) => {
    authority.spawn("hero").play("idle", { loop: true });
    authority.spawn(MARKUP).play("dance", { loop: true });
  },
  2: (authority) => authority.host("hero").play("walk", { loop: true, fadeIn: 0.5 }),
  3: (authority) => authority.spawn("late").play("run", { loop: true }),
  4: (authority) => authority.host("hero").play("attack", { track: "arms", priority: 1, fadeIn: 0.1, fadeOut: 0.3 }),
  6: (authority) => authority.host("late").play("die", { hold: true, fadeIn: 0.2 }),
  10: (authority) => authority.host("late").destroy(),
});

const playhead = (...args) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8", timeout: 50_000 });

async function replay(...args) {
  const command = startProcess(process.execPath, [CLI, "replay", "--json", ...args], { cwd: folder });
  onTestFinished(command.stop);
  const summary = JSON.parse((await command.waitFor(/^\{.*\n/m))[0]);
  return { ...summary, command, session: await (await fetch(`${summary.url}session.json`)).json() };
}

test("it sums the recording up, answers only on loopback names, and stops cleanly", async () => {
  const { url, command, session, ...summary } = await replay(save("room.playhead", room));
  expect(summary).toEqual({ duration: expect.closeTo(12, 1), hosts: 3, truncated: false });
  expect(session.notices).toEqual([]);
  const answer = await new Promise((resolve) => get(`${url}recording`, { headers: { host: "game.example" } }, resolve));
  expect(answer.resume().statusCode).toBe(403);
  const taken = playhead("replay", "room.playhead", "--port", new URL(url).port);
  expect([taken.status, taken.stderr]).toEqual([1, expect.stringMatching(/^playhead: Port .* in use.*\n$/)]);
  expect(await command.stop()).toBe(0);
});

test("what is no recording gets one line that names it", () => {
  mkdirSync(join(folder, "a-folder"));
  for (const [file, cause] of [
    [save("empty", ""), " is empty"],
    [save("page.html", "<!doctype html>"), " is an HTML page"],
    [save("pointer", "version https://git-lfs.github.com/spec/v1"), " is a Git LFS pointer"],
    [save("a.glb", readFileSync(HUMANOID)), " is a glTF model"],
    [save("later", "PHRC\x63"), ": The recording cannot be opened"],
    ["a-folder", " is a folder"],
    ["missing", " does not exist"],
  ]) {
    const { status, stderr } = playhead("replay", file);
    expect([status, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^playhead: "${file}"${cause}.*\n$`))]);
  }
  expect(playhead("replay", "missing", "--port", "x").status).toBe(2);
});

test("a clip in another version is pointed out, and a baked folder has the right one", async () => {
  const markers = save(
    "markers.json",
    JSON.stringify({ clips: { wave: { markers: [{ name: "hello", time: 0.5 }] } } }),
  );
  expect(playhead("bake", HUMANOID, "--markers", markers, "--out", "baked").status).toBe(0);
  const baked = await loadCatalog(join(folder, "baked"));
  const file = save("wave.playhead", recordRoom(baked, { 0: (authority) => authority.spawn("a").play("wave") }));
  const { version, uri } = baked.get("wave");
  const contentFrom = async ({ url }) =>
    Buffer.from(await (await fetch(`${url}clip?name=wave&version=${version}`)).arrayBuffer());
  expect((await replay(file, "--model", HUMANOID)).session.notices).toEqual([
    expect.stringMatching(/^"wave": shown in the model's version/),
  ]);
  for (const source of [
    ["--baked", "baked"],
    ["--markers", markers],
  ]) {
    const exact = await replay(file, "--model", HUMANOID, ...source);
    expect(exact.session.notices).toEqual([]);
    const content = await contentFrom(exact);
    expect(content.equals(readFileSync(join(folder, "baked", uri))) || contentHash(content) === version).toBe(true);
  }
});

test("of a model's folder, only the files that it names are served", async () => {
  const io = new NodeIO();
  await io.write(join(folder, "split.gltf"), await io.read(HUMANOID));
  const { url } = await replay(save("room.playhead", room), "--model", "split.gltf");
  const paths = ["model/", "model/split.bin", "model/room.playhead", "model/..%2fsplit.bin"];
  expect(await Promise.all(paths.map(async (path) => (await fetch(url + path)).status))).toEqual([200, 200, 404, 404]);
});

describe.skipIf(!hasChromium)("in Chromium", { timeout: 180_000 }, () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function open(url) {
    const { page, errors } = await openPage(browser, url, { viewport: { width: 1000, height: 480 } });
    onTestFinished(() => page.close());
    const text = (selector) =>
      expect.poll(async () => (await page.locator(selector).allTextContents()).join("|"), PATIENT);
    return { page, errors, text };
  }

  test("the scrubber shows any instant, the same from either side", async () => {
    const { page, errors, text } = await open(`${(await replay(save("room.playhead", room))).url}#4.5`);
    await text(".sentence").toMatch(/walk at .*\|attack at 0\.500 of 1\.100 s, weight 1\.00\|dance at .*\|run at/);
    await text(".stage .name:visible").toBe(`hero|${MARKUP}|late`);
    await page.waitForLoadState("networkidle");
    const stageAt = async (time) => {
      await page.getByLabel("Time", { exact: true }).fill(`${time}`);
      await text(".clock").toMatch(`${time.toFixed(3)} /`);
      return (await page.locator(".stage").screenshot()).toString("base64");
    };
    await stageAt(4.25);
    const forwards = await stageAt(4.5);
    expect((await stageAt(4.75)) === forwards).toBe(false);
    await expect.poll(async () => (await stageAt(4.5)) === forwards, PATIENT).toBe(true);

    await page.keyboard.press("ArrowRight");
    await text(".clock").toMatch(/^4\.517/);
    await page.getByLabel("Speed").selectOption("8");
    await page.getByLabel("Play or pause").click();
    await text(".clock").toMatch(/^(\S+) \/ \1 s$/);
    await text(".stage .name:visible").toBe(`hero|${MARKUP}`);
    expect([await page.locator("img").count(), errors]).toEqual([0, []]);
  });

  test("the labels of hosts with long ids do not overlap", async () => {
    const ids = [..."abcdef"].map((letter) => letter.repeat(32));
    const crowd = recordRoom(catalog, { 0: (authority) => ids.map((id) => authority.spawn(id).play("idle")) });
    const { page, text } = await open(`${(await replay(save("crowd.playhead", crowd))).url}#1`);
    await text(".stage .name:visible").toBe(ids.join("|"));
    const boxes = await Promise.all((await page.locator(".stage .name").all()).map((label) => label.boundingBox()));
    for (let i = 1; i < boxes.length; i++) expect(boxes[i].x).toBeGreaterThan(boxes[i - 1].x + boxes[i - 1].width);
  });

  test("names follow a dragged camera, which paging leaves alone", async () => {
    const ids = [..."abcdefg"];
    const crowd = recordRoom(catalog, { 0: (authority) => ids.map((id) => authority.spawn(id).play("idle")) });
    const { page, text } = await open(`${(await replay(save("crowd.playhead", crowd))).url}#1`);
    await text(".stage .name:visible").toBe("a|b|c|d|e|f");
    const places = () =>
      page.locator(".stage .name:visible").evaluateAll(async (labels) => {
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
        return labels.map(({ style }) => Math.round(Number.parseFloat(style.left)));
      });
    const fromTheFront = await places();
    await page.mouse.move(100, 200);
    await page.mouse.down();
    await page.mouse.move(290, 200);
    await page.mouse.up();
    expect(fromTheFront[0]).toBeLessThan(50);
    await expect.poll(async () => (await places())[0]).toBeGreaterThan(50);
    const fromBehind = await places();
    await page.getByLabel("Next hosts").click();
    await text(".stage .name:visible").toBe("g");
    await page.getByLabel("Previous hosts").click();
    await text(".stage .name:visible").toBe("a|b|c|d|e|f");
    await expect.poll(places).toEqual(fromBehind);
  });

  test("rows stay in place under their times, Space plays after a step, and mistakes get a sentence", async () => {
    const { url, command } = await replay(save("room.playhead", room));
    const { page, text } = await open(`${url}#0`);
    const rows = () => page.locator(".track").evaluateAll((all) => all.map(({ offsetTop }) => offsetTop));
    await text(".ruler span").toBe("0 s|2 s|4 s|6 s|8 s");
    await text(".stage .name:visible").toBe(`hero|${MARKUP}`);
    const atFirst = await rows();
    await page.goto(`${url}#11`);
    await text(".ruler span").toMatch(/^(4 s\|)?6 s\|8 s\|10 s/);
    expect(await rows()).toEqual(atFirst);

    await page.goto(`${url}#12,5`);
    await text("#notices").toMatch(/"#12,5", which is no time.*#12\.5/);
    await page.goto(`${url}#1`);
    await text("#notices").toBe("");

    await command.stop();
    await page.getByLabel("One frame on").click();
    await page.keyboard.press("Space");
    await text(".transport button:first-child").toBe("Pause");
    await text("#notices").toMatch(/^playhead replay has stopped[^|]*prints\.$/);
  });

  test("a model of another character is called that", async () => {
    const doors = new Catalog([{ name: "open", version: "1", duration: 2 }]);
    const file = save("doors.playhead", recordRoom(doors, { 1: (authority) => authority.spawn("door").play("open") }));
    const { text } = await open(`${(await replay(file, "--model", HUMANOID)).url}#2`);
    await text(".caption").toMatch(/can show none of the clips.*--model/);
  });

  test("a recording that a crash cut short plays up to the cut", async () => {
    const { url, duration, truncated } = await replay(
      save("cut.playhead", room.subarray(0, Math.floor(room.length * 0.85))),
    );
    expect([truncated, duration > 2 && duration < 12]).toEqual([true, true]);
    const { errors, text } = await open(`${url}#99`);
    await text("#notices").toMatch(/cut short/);
    await text(".clock").toBe(`${duration.toFixed(3)} / ${duration.toFixed(3)} s`);
    await text(".sentence").toMatch(/walk at/);
    expect(errors).toEqual([]);
  });

  test("with no character for its clips it shows the timelines, and says how to get more", async () => {
    const doors = new Catalog([{ name: "open", version: "1", duration: 2 }]);
    const file = save("doors.playhead", recordRoom(doors, { 1: (authority) => authority.spawn("door").play("open") }));
    const { errors, text } = await open(`${(await replay(file)).url}#2`);
    await text(".sentence").toBe("open at 1.000 of 2.000 s, weight 1.00");
    await text("#notices").toMatch(/add --model/);
    expect(errors).toEqual([]);
  });
});
