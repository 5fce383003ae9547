import { pathToFileURL } from "node:url";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { describe, expect, test, vi } from "vitest";
import { expectRefusal, httpServer, scratch } from "../support/scratch.js";
import { makeGlb, makeGltf, makeMeshoptGltf, makeParts, matrixAt, slide, xAt } from "./make-gltf.js";

const withChannel = (channel, rest) => ({ clips: [{ name: "move", channels: [{ node: 0, ...channel }] }], ...rest });
const versionOf = async (model, options) => (await loadModel(makeGltf(model), options)).clips[0].version;

function external(uri) {
  const { json, binary } = makeParts();
  json.buffers[0].uri = uri;
  return { gltf: JSON.stringify(json), binary };
}

describe("sources", () => {
  test("a path, a URL and bytes give the same clips, whatever the container or the extension", async () => {
    const { gltf, binary } = external("my%20keys.bin");
    const files = { "a.gltf": makeGlb(), "b #1 100%.glb": `\ufeff\r\n${gltf}`, "my keys.bin": binary };
    const at = scratch(files);
    const url = await httpServer((request, response) => response.end(files[decodeURIComponent(request.url.slice(1))]));
    const inLarger = Buffer.concat([Buffer.alloc(3), makeGlb()]).subarray(3);
    const { clips } = await loadModel(makeGltf());
    expect(clips).toEqual([{ name: "move", duration: 1, version: expect.stringMatching(/^[\da-f]{16}$/) }]);
    for (const source of [
      at("a.gltf"),
      at("b #1 100%.glb"),
      pathToFileURL(at("b #1 100%.glb")),
      `${url}/${encodeURIComponent("b #1 100%.glb")}`,
      inLarger,
      new Uint8Array(makeGlb()).buffer,
    ]) {
      expect((await loadModel(source)).clips).toEqual(clips);
    }
  });

  test("a buffer outside the model's folder needs bufferFolder", async () => {
    const { gltf, binary } = external("../keys/a.bin");
    const at = scratch({ "model/a.gltf": gltf, "keys/a.bin": binary });
    await expectRefusal(loadModel(at("model/a.gltf")), "bad-model", "a.bin", "bufferFolder");
    expect(xAt(await loadModel(at("model/a.gltf"), { bufferFolder: at("keys") }), "move", 0.5)).toBe(1);
  });

  test("a page on plain HTTP, which has no crypto.subtle, gets the same versions", async () => {
    const version = await versionOf();
    vi.stubGlobal("crypto", {});
    expect(await versionOf().finally(() => vi.unstubAllGlobals())).toBe(version);
  });

  test("an abort rejects with its reason", async () => {
    const controller = new AbortController();
    const url = await httpServer(() => controller.abort("enough"));
    await expect(loadModel(url, { signal: controller.signal })).rejects.toBe("enough");
  });
});

describe("keys", () => {
  test.each([
    ["LINEAR", [0, 0, 0, 2, 0, 0], 0.5],
    ["STEP", [0, 0, 0, 2, 0, 0], 0],
    ["CUBICSPLINE", [0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0], 0.875],
  ])("%s", async (interpolation, values, x) => {
    const model = await loadModel(makeGlb(withChannel({ times: [0, 1], values, interpolation })));
    expect(xAt(model, "move", 0.25)).toBeCloseTo(x, 5);
  });

  test("quantised rotations", async () => {
    const values = new Int16Array([0, 0, 0, 32767, 0, 0, 23170, 23170]);
    const [x, y] = matrixAt(
      await loadModel(makeGlb(withChannel({ path: "rotation", times: [0, 1], values }))),
      "move",
      0.5,
    );
    expect(Math.atan2(y, x)).toBeCloseTo(Math.PI / 4, 3);
  });

  test("sparse values, with and without a base", async () => {
    for (const hasBase of [true, false]) {
      const bytes = makeGltf(undefined, (json) => {
        const patch = Buffer.concat([Buffer.from([1, 0, 0, 0]), Buffer.from(new Float32Array([8, 0, 0]).buffer)]);
        json.buffers.push({ uri: `data:;base64,${patch.toString("base64")}`, byteLength: 16 });
        const bufferView = json.bufferViews.push({ buffer: 1, byteLength: 16 }) - 1;
        const sparse = {
          count: 1,
          indices: { bufferView, componentType: 5121 },
          values: { bufferView, byteOffset: 4 },
        };
        Object.assign(json.accessors[1], { sparse, bufferView: hasBase ? 1 : undefined });
      });
      expect(xAt(await loadModel(bytes), "move", 0.5)).toBe(4);
    }
  });

  test("meshopt", async () => {
    expect(xAt(await loadModel(makeMeshoptGltf()), "move", 0.5)).toBe(3);
  });

  test("morph targets, over the mesh's own weights", async () => {
    const rest = {
      nodes: [{ name: "face", mesh: 0 }],
      meshes: [{ primitives: [{ targets: [{}, {}] }], weights: [0.25, 0] }],
    };
    const model = await loadModel(
      makeGlb(withChannel({ path: "weights", times: [0, 1], values: [0, 0, 1, 0.5] }, rest)),
    );
    expect([...model.pose([]).morphWeights("face")]).toEqual([0.25, 0]);
    const layer = { content: model.clips[0], track: "base", time: 0.5, weight: 1 };
    expect([...model.pose([layer]).morphWeights("face")]).toEqual([0.5, 0.25]);
  });

  test("a clip runs from 0 to its last key, and a channel holds outside its keys", async () => {
    const model = await loadModel(makeGlb(withChannel({ times: [1, 2.5], values: [1, 0, 0, 4, 0, 0] })));
    expect([model.clips[0].duration, xAt(model, "move", 0), xAt(model, "move", 2)]).toEqual([2.5, 1, 3]);
  });

  test("nothing that animation does not need prevents loading", async () => {
    const bytes = makeGltf(undefined, (json) => {
      json.extensionsRequired = ["KHR_draco_mesh_compression", "ACME_unknown"];
      json.images = [{ uri: "gone.png" }];
      json.buffers.push({ uri: "mesh-only.bin", byteLength: 4 });
      json.meshes = [{ primitives: [{ attributes: { POSITION: 99 } }] }];
      const extensions = { KHR_animation_pointer: { pointer: "/materials/0/alphaCutoff" } };
      json.animations[0].channels.push({ sampler: 7, target: { path: "pointer", extensions } });
      json.animations[0].extras = { markers: { made: "by another tool" } };
    });
    const model = await loadModel(bytes);
    expect(xAt(model, "move", 0.5)).toBe(1);
    expect(model.warnings).toEqual([
      expect.stringMatching(/extras.markers/),
      expect.stringMatching(/1 of its channels/),
    ]);
  });
});

describe("clips", () => {
  test("names are made unique, and leave the file's own alone", async () => {
    const clips = ["a", "a", "a_2", undefined].map((name) => ({ name }));
    const model = await loadModel(makeGlb({ clips }));
    expect(model.clips.map((clip) => clip.name)).toEqual(["a", "a_3", "a_2", "animation_3"]);
  });

  test("markers come from extras, as a list or as text", async () => {
    const markers = [{ name: "hit", time: 0.5, kind: "claim", data: { damage: 3 } }];
    for (const given of [markers, JSON.stringify(markers)]) {
      const model = await loadModel(makeGlb({ clips: [{ name: "move", extras: { markers: given } }] }));
      expect(model.clips[0].markers).toEqual(markers);
    }
  });

  test("a version changes with the keys, the markers and the defaults, and not with other clips", async () => {
    const versions = [
      await versionOf(),
      await versionOf(withChannel(slide(3))),
      await versionOf({ clips: [{ name: "move", extras: { markers: [{ name: "hit", time: 0 }] } }] }),
      await versionOf(undefined, { markers: Buffer.from('{"clips":{"move":{"defaults":{"loop":true}}}}') }),
    ];
    expect(new Set(versions).size).toBe(4);
    expect(await versionOf({ clips: [{ name: "move" }, { name: "other" }] })).toBe(versions[0]);
  });

  test("load shares one clip, and refuses another version", async () => {
    const { load, clips } = await loadModel(makeGlb());
    expect(await load(clips[0])).toBe(await load({ ...clips[0] }));
    await expectRefusal(load({ ...clips[0], version: "old" }), "unknown-clip", '"move"', '"old"');
  });

  test("pose blends layers, into a new Pose or the one given", async () => {
    const model = await loadModel(makeGlb({ clips: [{ name: "a" }, { name: "b", channels: [slide(6)] }] }));
    const [a, b] = model.clips.map((content) => ({ content, track: "base", time: 1, weight: 0.5 }));
    const out = new Pose(model.skeleton);
    const poses = [model.pose([a, b]), model.pose([a]), model.pose([a, { ...b, priority: 1, weight: 1 }], out)];
    expect(poses.map((pose) => pose.worldMatrix("hips")[12])).toEqual([4, 1, 6]);
    expect(poses[2]).toBe(out);
  });
});
