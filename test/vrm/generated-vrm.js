import { readFileSync } from "node:fs";
import { NodeIO } from "@gltf-transform/core";

const LIMBS = {
  UpperArm: "upperarm",
  LowerArm: "forearm",
  Hand: "hand",
  UpperLeg: "thigh",
  LowerLeg: "shin",
  Foot: "foot",
};
const BONES = {
  ...{ hips: "hips", spine: "spine", chest: "chest", head: "head", leftEye: "eyes" },
  ...Object.fromEntries(
    Object.entries(LIMBS).flatMap(([role, name]) => [
      [`left${role}`, `${name}.l`],
      [`right${role}`, `${name}.r`],
    ]),
  ),
};

/** The demo's character as a VRM 1.0 with longer legs: its scarf is a spring, and it has one expression. */
export async function generatedVrm() {
  const io = new NodeIO();
  const document = await io.readBinary(readFileSync(new URL("../../dist/demo/humanoid-armour.glb", import.meta.url)));
  const root = document.getRoot();
  for (const node of root.listNodes()) node.setTranslation(node.getTranslation().map((x) => x * 1.2));
  const cape = root
    .listNodes()
    .find((node) => node.getName() === "scarf")
    .setName("cape");
  // Under another name, so that no clip of the demo's moves it.
  cape.addChild(document.createNode("cape end").setTranslation([0, -0.4, 0]));
  const [primitive] = root.listMeshes()[0].listPrimitives();
  primitive.addTarget(
    document.createPrimitiveTarget("grin").setAttribute("POSITION", primitive.getAttribute("NORMAL")),
  );

  const { json, resources } = await io.writeJSON(document);
  const nodeOf = (name) => ({ node: json.nodes.findIndex((node) => node.name === name) });
  const range = { inputMaxValue: 90, outputScale: 10 };
  const ranges = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map((way) => [
    `rangeMap${way}`,
    range,
  ]);
  json.extensions = {
    VRMC_vrm: {
      specVersion: "1.0",
      meta: { name: "Generated", authors: ["Playhead"], licenseUrl: "https://vrm.dev/licenses/1.0/" },
      humanoid: { humanBones: Object.fromEntries(Object.entries(BONES).map(([role, name]) => [role, nodeOf(name)])) },
      lookAt: { type: "bone", offsetFromHeadBone: [0, 0.2, 0], ...Object.fromEntries(ranges) },
      expressions: { preset: { happy: { morphTargetBinds: [{ ...nodeOf("body"), index: 0, weight: 1 }] } } },
    },
    VRMC_springBone: {
      specVersion: "1.0",
      springs: [{ joints: ["cape", "cape end"].map((name) => ({ ...nodeOf(name), stiffness: 0.2, dragForce: 0.2 })) }],
    },
  };
  json.extensionsUsed = Object.keys(json.extensions);
  for (const buffer of json.buffers) {
    buffer.uri = `data:application/octet-stream;base64,${Buffer.from(resources[buffer.uri]).toString("base64")}`;
  }
  return new TextEncoder().encode(JSON.stringify(json));
}
