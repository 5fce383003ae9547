import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import WebSocket from "ws";
import { hasChromium } from "../support/chromium.js";
import { hasModels, modelsDir } from "../support/shared.js";
import { eventually, jointGap, startDemo, useBrowser } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "playhead-demo-"));
const demos = [];
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => Promise.all(demos.splice(0).map((demo) => demo.close())));

async function serve(...models) {
  demos.push(await startDemo({ models }));
  return demos.at(-1);
}

/** One node with no mesh, and a clip of one key for each name. */
function writeModel(clips, more = {}) {
  const model = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "lid" }],
    buffers: [{ uri: "my keys.bin", byteLength: 16 }],
    bufferViews: [{ buffer: 0, byteLength: 16 }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 1, type: "SCALAR" },
      { bufferView: 0, byteOffset: 4, componentType: 5126, count: 1, type: "VEC3" },
    ],
    animations: clips.map((name) => ({
      name,
      samplers: [{ input: 0, output: 1 }],
      channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
    })),
    ...more,
  };
  mkdirSync(join(folder, "model"), { recursive: true });
  writeFileSync(join(folder, "model/my keys.bin"), new Float32Array([0, 1, 2, 3]));
  writeFileSync(join(folder, "model/box.gltf"), JSON.stringify(model));
  return join(folder, "model/box.gltf");
}

describe("the demo's server", () => {
  test("refuses a model with no clips that is no humanoid", async () => {
    await expect(serve(writeModel([]))).rejects.toMatchObject({
      code: "bad-model",
      message: /box\.gltf.*no animation/,
    });
  });

  test("serves the files that a model names in its folder, and no others", async () => {
    const model = writeModel(["open"], { images: [{ uri: "../outside.png" }] });
    writeFileSync(join(folder, "outside.png"), "private");
    writeFileSync(join(folder, "model/notes.txt"), "private");
    const { url } = await serve(model);
    const status = async (path) => (await fetch(url + path)).status;
    expect(await (await fetch(`${url}model/0`)).text()).toBe(readFileSync(model, "utf8"));
    expect(await status("model/0/my%20keys.bin")).toBe(200);
    for (const path of ["model/0/..%2Foutside.png", "model/0/notes.txt", "server.js", "%"])
      expect(await status(path)).toBe(404);
    const [response] = await once(get(`${url}model/0`, { headers: { host: "other.example" } }), "response");
    expect(response.resume().statusCode).toBe(403);
  });

  test("closes a socket that sends nonsense, and removes only its character", async () => {
    const { url, rooms, reported } = await serve();
    const sockets = [0, 1].map(() => new WebSocket(`${url}arena/game`));
    await Promise.all(sockets.map((socket) => once(socket, "open")));
    expect(rooms.arena.authority.hosts()).toHaveLength(4);
    sockets[0].send('{"type":"move","x":"far"}');
    expect((await once(sockets[0], "close"))[0]).toBe(1008);
    await eventually(() => rooms.arena.authority.hosts().length).toBe(3);
    expect(reported).toEqual([]);
  });

  test.skipIf(!hasModels)("finds a knight's clips by their names", async () => {
    const { url, rooms } = await serve(join(modelsDir, "kaykit-adventurers/Knight.glb"));
    // It runs sideways and walks backwards, and those clips stand in for the other pace.
    const gaits = ["walk", "run"].flatMap((pace) => ["", "-left", "-back", "-right"].map((way) => pace + way));
    expect(rooms.arena.authority.catalog.get("move").points.map(({ clip }) => clip)).toEqual(["idle", ...gaits]);
    expect(await (await fetch(`${url}setup.json`)).json()).toMatchObject({
      strafes: true,
      cast: {
        idle: "Idle",
        walk: "Walking_A",
        run: "Running_A",
        die: "Death_A",
        flinch: "Hit_A",
        roll: "Dodge_Forward",
      },
    });
  });
});

describe.skipIf(!hasChromium)("the user's own model", { timeout: 120_000 }, () => {
  const open = useBrowser();

  test("opens on every page with no mesh and one clip of no length, whose name stays text", async () => {
    const name = "<img src=x>";
    const demo = await serve(writeModel([name]));
    const page = await open(demo, "/");
    expect(await page.locator(".chip").allTextContents()).toEqual([name]);
    await eventually(() => jointGap(page, "observer", "late")).toBe(0);
    await eventually(() => page.locator(".reading").allTextContents()).toEqual(Array(4).fill("0.0 ms"));
    await page.close();
    for (const path of ["/lifecycle", "/arena", "/crowd"]) await (await open(demo, path)).close();
    expect(demo.reported).toEqual([]);
  });

  test("with no clip for dying, a beaten fighter falls over, and gets up again", async () => {
    const demo = await serve(writeModel(["idle"]));
    const page = await open(demo, "/arena", { draws: false });
    const lean = () => page.evaluate(() => Math.abs(demo.ring.avatars.get("dummy")?.pivot.rotation.x));
    await eventually(lean).toBe(0);
    const player = demo.rooms.arena.authority.host(await page.evaluate(() => demo.player.host.id));
    for (const track of ["a", "b", "c", "d"]) player.play("attack", { track });
    await eventually(lean).toBeGreaterThan(1.4);
    await eventually(lean).toBeLessThan(0.1);
  });

  test
    .skipIf(!hasModels)
    .each(["khronos-samples/Fox/glTF/Fox.gltf", "khronos-samples/RiggedFigure/glTF-Draco/RiggedFigure.gltf"])(
    "%s is in phase",
    async (file) => {
      const page = await open(await serve(join(modelsDir, file)), "/");
      await eventually(() => jointGap(page, "observer", "late")).toBeLessThan(0.005);
    },
  );
});
