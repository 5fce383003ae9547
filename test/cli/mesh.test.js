import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRMaterialsUnlit } from "@gltf-transform/extensions";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";
import { expect, test } from "vitest";
import { makeGltf } from "../gltf/make-gltf.js";
import { scratch } from "../support/scratch.js";
import { playhead } from "./run.js";

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
const io = new NodeIO()
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ "meshopt.decoder": MeshoptDecoder, "meshopt.encoder": MeshoptEncoder });
const POSITIONS = Float32Array.of(0, 0, 0, 1, 0.1, 0, 0, 1, 0.3);
const IMAGE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47);

function triangle() {
  const document = new Document();
  const [meshes, keys] = [document.createBuffer(), document.createBuffer()];
  const accessor = (type, array, buffer) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document
    .createMaterial()
    .setBaseColorTexture(document.createTexture().setImage(IMAGE).setMimeType("image/png"))
    .setExtension("KHR_materials_unlit", document.createExtension(KHRMaterialsUnlit).createUnlit());
  const primitive = document.createPrimitive().setAttribute("POSITION", accessor("VEC3", POSITIONS, meshes));
  const node = document.createNode("body").setExtras({ team: "red" });
  document.createScene().addChild(node.setMesh(document.createMesh().addPrimitive(primitive.setMaterial(material))));
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor("SCALAR", Float32Array.of(0, 1, 2), keys))
    .setOutput(accessor("VEC3", POSITIONS, keys));
  const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath("translation");
  document.createAnimation("move").addSampler(sampler).addChannel(channel.setSampler(sampler));
  return document;
}

const bake = async (at) =>
  JSON.parse((await playhead(at(), "bake", "--mesh", "hero.gltf", "-o", "out", "--json")).stdout);

test.each([false, true])("--mesh writes all of a model but its clips (meshopt: %s)", async (isPacked) => {
  const at = scratch();
  const document = triangle();
  if (isPacked) document.createExtension(EXTMeshoptCompression).setRequired(true);
  await io.write(at("hero.gltf"), document);
  const root = (await io.read(at((await bake(at)).mesh))).getRoot();
  expect(root.listAnimations()).toEqual([]);
  expect(root.listAccessors().map((accessor) => accessor.getArray())).toEqual([POSITIONS]);
  expect([...root.listTextures()[0].getImage()]).toEqual([...IMAGE]);
  expect(root.listNodes()[0].getExtras()).toEqual({ team: "red" });
  expect(root.listMaterials()[0].getExtension("KHR_materials_unlit")).not.toBeNull();
  expect(root.listExtensionsUsed()).toHaveLength(isPacked ? 2 : 1);
});

test.each([
  [{ extensionsUsed: ["VRMC_vrm"] }, /"VRMC_vrm" would be lost/],
  [{ materials: [{ extensions: { ACME_undeclared: {} } }] }, /"ACME_undeclared" would be lost/],
  [{ extensionsUsed: ["KHR_draco_mesh_compression"] }, /"KHR_draco_mesh_compression" would be lost/],
  [{ images: [{ uri: "gone.png" }] }, /its image "gone.png" does not exist/],
  [{ images: [{ uri: "../private.png" }] }, /outside the model's folder/],
])("--mesh refuses %j by name, and writes nothing", async (more, cause) => {
  const at = scratch({ "hero.gltf": makeGltf(more) });
  expect((await bake(at)).error).toMatchObject({ code: "bad-model", message: expect.stringMatching(cause) });
  expect(existsSync(at("out"))).toBe(false);
});

test("--mesh replaces its own mesh.glb, and no other", async () => {
  const at = scratch({ "hero.gltf": makeGltf() });
  await bake(at);
  expect(await bake(at)).not.toHaveProperty("error");
  writeFileSync(at("out/mesh.glb"), "mine");
  expect((await bake(at)).error.code).toBe("unwritable-file");
  expect(readFileSync(at("out/mesh.glb"), "utf8")).toBe("mine");
});
