import { type Accessor, Document, type GLTF, type Node, type TypedArray, WebIO } from "@gltf-transform/core";
import { Matrix4 } from "three";
import { attack, combo, die, flinch } from "./combat.ts";
import { dance, kickDance, wave } from "./emotes.ts";
import { gaits, idle } from "./locomotion.ts";
import { LOOKS } from "./looks.ts";
import type { Motion } from "./motion.ts";
import { solve } from "./posture.ts";
import { JOINTS, jointIndex, restOffset } from "./rig.ts";
import { roll } from "./roll.ts";
import { mergeParts } from "./shapes.ts";

const KEYS_PER_SECOND = 30;
const MOTIONS = [idle, dance, kickDance, wave, attack, ...combo, flinch, die, roll, ...gaits];

interface HumanoidOptions {
  /** Default "plain". */
  look?: keyof typeof LOOKS;
  /** Default: all of them. */
  motions?: readonly Motion[];
}

/** The demo's character, as the bytes of a .glb file. The same options give the same bytes. */
export function makeHumanoid({ look = "plain", motions = MOTIONS }: HumanoidOptions = {}): Promise<Uint8Array> {
  const document = new Document();
  document.createBuffer();
  const joints = JOINTS.map((joint) => document.createNode(joint.name).setTranslation([...restOffset(joint)]));
  for (const [i, { parent }] of JOINTS.entries()) if (parent) joints[jointIndex(parent)].addChild(joints[i]);
  const body = makeBody(document, joints, look);
  document.getRoot().setDefaultScene(document.createScene("humanoid").addChild(joints[0]).addChild(body));
  for (const motion of motions) addAnimation(document, joints, motion);
  return new WebIO().writeBinary(document);
}

function accessor(document: Document, type: GLTF.AccessorType, array: TypedArray): Accessor {
  return document.createAccessor().setType(type).setArray(array).setBuffer(document.getRoot().listBuffers()[0]);
}

function makeBody(document: Document, joints: Node[], look: keyof typeof LOOKS): Node {
  const mesh = mergeParts(LOOKS[look]());
  const primitive = document
    .createPrimitive()
    .setMaterial(document.createMaterial(look).setMetallicFactor(0).setRoughnessFactor(0.55))
    .setIndices(accessor(document, "SCALAR", mesh.indices))
    .setAttribute("POSITION", accessor(document, "VEC3", mesh.positions))
    .setAttribute("NORMAL", accessor(document, "VEC3", mesh.normals))
    .setAttribute("COLOR_0", accessor(document, "VEC4", mesh.colors).setNormalized(true))
    .setAttribute("JOINTS_0", accessor(document, "VEC4", mesh.joints))
    .setAttribute("WEIGHTS_0", accessor(document, "VEC4", mesh.weights).setNormalized(true));
  const unbind = JOINTS.flatMap(({ at: [x, y, z] }) => new Matrix4().makeTranslation(-x, -y, -z).elements);
  const skin = document.createSkin().setInverseBindMatrices(accessor(document, "MAT4", new Float32Array(unbind)));
  for (const joint of joints) skin.addJoint(joint);
  return document.createNode("body").setMesh(document.createMesh("body").addPrimitive(primitive)).setSkin(skin);
}

function addAnimation(document: Document, joints: Node[], { name, duration, markers, posture }: Motion): void {
  const animation = document.createAnimation(name).setExtras(markers ? { markers } : {});
  const steps = Math.round(duration * KEYS_PER_SECOND);
  const times = Array.from({ length: steps + 1 }, (_, step) => (step / steps) * duration);
  const input = accessor(document, "SCALAR", new Float32Array(times));
  const frames = times.map((time) => solve(posture(time)));

  function addChannel(node: Node, path: GLTF.AnimationChannelTargetPath, values: number[]): void {
    const output = accessor(document, path === "rotation" ? "VEC4" : "VEC3", new Float32Array(values));
    const sampler = document.createAnimationSampler().setInput(input).setOutput(output).setInterpolation("LINEAR");
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel);
  }

  const keys = (pick: (frame: (typeof frames)[number]) => readonly number[]) => frames.flatMap(pick);
  for (const [i, joint] of JOINTS.entries()) {
    const [path, values] =
      joint.name === "eyes"
        ? (["scale", keys((frame) => frame.eyes)] as const)
        : (["rotation", keys((frame) => frame.rotations[joint.name].toArray())] as const);
    addChannel(joints[i], path, values);
  }
  const travel = keys((frame) => frame.hips);
  addChannel(joints[0], "translation", travel);
}
