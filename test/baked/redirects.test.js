import { clipLoader, loadBakedModel } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { describe, expect, test } from "vitest";
import { bake } from "../../src/baked/bake.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { makeGlb, makeParts, xAt } from "../gltf/make-gltf.js";
import { httpServer } from "../support/scratch.js";

const { json, binary } = makeParts({ clips: [{ name: "mixamo.com" }] });
json.buffers[0].uri = "keys.bin";
const baked = bake(await readModel(makeGlb()));
const files = new Map([["hero.gltf", JSON.stringify(json)], ["keys.bin", binary], ...baked.files]);
const names = [...files.keys()];

/** For each kind of host: where a file is, and whether its address under /latest/ redirects there. */
describe.each([
  ["only the file that is asked for", (name) => `/v2/${name}`, (name) => /gltf|catalog/.test(name)],
  ["the whole folder", (name) => `/v2/${name}`, () => true],
  ["each file to an address of its own", (name) => `/signed/${names.indexOf(name)}/blob`, () => true],
])("a host that redirects %s", (_, placeOf, redirects) => {
  const host = () =>
    httpServer(({ url }, response) => {
      const stored = names.find((name) => placeOf(name) === url);
      const moved = names.find((name) => `/latest/${name}` === url && redirects(name));
      if (moved) response.writeHead(302, { location: placeOf(moved) }).end();
      else response.writeHead(stored ? 200 : 404).end(files.get(stored));
    });

  test("serves a .gltf and its buffer, and the clip is named as the file was asked for", async () => {
    expect(xAt(await loadModel(`${await host()}/latest/hero.gltf`), "hero", 0.5)).toBe(1);
  });

  test("serves a baked folder", async () => {
    const base = `${await host()}/latest`;
    expect(xAt(await loadBakedModel(base), "move", 0.5)).toBe(1);
    expect((await clipLoader(base)(baked.clips[0])).name).toBe("move");
  });
});
