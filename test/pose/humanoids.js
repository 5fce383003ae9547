// Humanoids of any names, units, axes, rest pose and proportions, and a clip that moves all of one, as glTF files.
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { makeGlb } from "../gltf/make-gltf.js";

const FINGERS = ["Thumb", "Index", "Middle", "Ring", "Little"];
const TRUNK_HEIGHTS = { hips: 0.05, spine: 0.14, chest: 0.26, upperChest: 0.38, neck: 0.55, head: 0.64 };

const fingerRole = (finger, bone) =>
  FINGERS[finger] + ["Metacarpal", "Proximal", "Intermediate", "Distal"][finger === 0 && bone < 3 ? bone - 1 : bone];

/** Where a role of the trunk or of the left side is, in metres. The body faces +Z. */
function placeOf(part, { thigh = 0.44, shin = 0.42, arm = 0.28, width = 0.09, droop = 0 }) {
  const top = 0.09 + shin + thigh;
  if (part in TRUNK_HEIGHTS) return new Vector3(0, top + TRUNK_HEIGHTS[part], -0.01);
  const fixed = {
    UpperLeg: [width, top, 0],
    LowerLeg: [width, top - thigh, 0.01],
    Foot: [width, 0.09, -0.02],
    Toes: [width, 0.02, 0.11],
    Shoulder: [0.04, top + 0.48, 0],
  }[part];
  if (fixed) return new Vector3(...fixed);
  const inArm = { UpperArm: [0, 0, 0], LowerArm: [arm, 0, -0.01], Hand: [2 * arm, 0, 0] };
  for (const finger of FINGERS.keys()) {
    for (const bone of [1, 2, 3]) {
      const [x, z] = finger === 0 ? [0.02 * bone, 0.02 * bone] : [0.06 + 0.03 * bone, 0.05 - 0.02 * finger];
      inArm[fingerRole(finger, bone)] = [2 * arm + x, 0, z];
    }
  }
  return new Vector3(...inArm[part]).applyEuler(new Euler(0, 0, -droop)).add(new Vector3(0.18, top + 0.48, 0));
}

/** The joints of a name set from rig-names.js, parents first, each with its place and any role. */
function layOut({ prefix = "", sides, trunk, arm, leg, fingers = [], extras = [], armsFrom, legsFrom }, shape) {
  const joints = [];
  const indexOf = (name) => joints.findIndex((joint) => joint.name === prefix + name);
  const addLine = (line, parent, side, partOf = (tag) => tag) => {
    const entries = line.split(", ").map((entry) => entry.replaceAll("*", sides[side]).split("="));
    const placeAt = ([, tag]) => placeOf(partOf(tag), shape).multiply(new Vector3(side === 1 ? -1 : 1, 1, 1));
    return entries.reduce((above, [name, tag], i) => {
      const from = joints[above]?.place;
      const next = entries.slice(i).find(([, each]) => each);
      const between = next ? from?.clone().lerp(placeAt(next), 0.35) : from.clone().add(new Vector3(0, 0.005, 0.01));
      const role = tag && (["left", "right"][side] ?? "") + partOf(tag);
      const place = tag ? placeAt([name, tag]) : (between ?? new Vector3());
      return joints.push({ name: prefix + name, parent: above, role, place }) - 1;
    }, parent);
  };
  const withRole = (...roles) => joints.findLastIndex(({ role }) => roles.includes(role));
  addLine(trunk, -1);
  for (const [parent, line] of extras) if (!line.includes("*")) addLine(line, indexOf(parent));
  for (const side of [0, 1]) {
    addLine(arm, armsFrom ? indexOf(armsFrom) : withRole("spine", "chest", "upperChest"), side);
    const hand = withRole("leftHand", "rightHand");
    for (const [finger, line] of fingers.entries()) addLine(line, hand, side, (bone) => fingerRole(finger, +bone));
    addLine(leg, legsFrom ? indexOf(legsFrom) : withRole("hips"), side);
    for (const [parent, line] of extras) {
      if (line.includes("*")) addLine(line, indexOf(parent.replace("*", sides[side])), side);
    }
  }
  return joints;
}

/**
 * @param shape Lengths in metres, `droop` of the arms in radians, `unit` in metres, `yaw` of the whole body, and
 *   `oddAxes` to give the armature and each joint axes of their own.
 * @returns Its glTF `nodes`, and by role each joint's index (`roles`) and name (`names`).
 */
export function makeBody(nameSet, { unit = 1, yaw = 0, oddAxes = false, ...shape } = {}) {
  const joints = layOut(nameSet, shape);
  const facing = new Quaternion().setFromEuler(new Euler(0, yaw, 0));
  const frameOf = (place, seed) => {
    const axes = new Euler(...[1.3, 2.1, 0.7].map((step) => (oddAxes ? step * seed : 0)));
    const size = new Vector3(unit, unit, unit);
    return new Matrix4().compose(place.clone().applyQuaternion(facing), new Quaternion().setFromEuler(axes), size);
  };
  const all = [...joints, { name: "Armature", place: new Vector3() }];
  const frames = all.map(({ place }, i) => frameOf(place, i + 1));
  const nodes = all.map(({ name, parent }, index) => {
    const local = parent === undefined ? frames[index] : frames.at(parent).clone().invert().multiply(frames[index]);
    const parts = [new Vector3(), new Quaternion(), new Vector3()];
    local.decompose(...parts);
    const [translation, rotation, scale] = parts.map((part) => part.toArray());
    const children = [...joints.keys()].filter((child) => all.at(joints[child].parent) === all[index]);
    return { name, translation, rotation, scale, children };
  });
  const cast = [...joints.entries()].filter(([, { role }]) => role);
  return {
    nodes,
    roles: Object.fromEntries(cast.map(([index, { role }]) => [role, index])),
    names: Object.fromEntries(cast.map(([, { role, name }]) => [role, name])),
  };
}

/** Two seconds at 30 keys a second, in which every role that `only` matches turns, and the hips travel. */
export function exercise({ nodes, roles }, only = /./) {
  const times = Array.from({ length: 61 }, (_, key) => key / 30);
  const moved = Object.entries(roles).filter(([role]) => only.test(role));
  const channels = moved.map(([role, node], i) => {
    const reach = /Arm|Hand/.test(role) ? 0.7 : /Leg/.test(role) ? 0.35 : 0.2;
    const valueAt = (time) => {
      const turn = new Euler(...[3, 2, 4].map((pace, axis) => reach * Math.sin(pace * time + i + axis)));
      return new Quaternion(...nodes[node].rotation).multiply(new Quaternion().setFromEuler(turn)).toArray();
    };
    return { node, path: "rotation", times, values: times.flatMap(valueAt) };
  });
  if (!only.test("hips")) return channels;
  const start = new Vector3(...nodes[roles.hips].translation);
  const step = new Vector3(0.1, 0, 0.5).multiplyScalar(start.length());
  const values = times.flatMap((time) => start.clone().addScaledVector(step, time).toArray());
  return [...channels, { node: roles.hips, path: "translation", times, values }];
}

/** A body's file, with one clip, "exercise", if it is given channels. */
export const fileOf = ({ nodes }, channels, rest = {}) =>
  makeGlb({ nodes, clips: channels ? [{ name: "exercise", channels }] : [], ...rest });

/**
 * A body and its clip as Rigify exports them: each joint that `loose` matches hangs from a control, and has keys that
 * keep it where it was. The clip's channels must share their times.
 */
export function loosened({ nodes }, channels, loose) {
  const { times } = channels[0];
  const parentOf = (node) => nodes.findIndex(({ children }) => children.includes(node));
  const partsAt = (node, key) => {
    const parts = [new Vector3(), new Quaternion(), new Vector3()];
    worldAt(node, key).decompose(...parts);
    const [translation, rotation, scale] = parts.map((part) => part.toArray());
    return { translation, rotation, scale };
  };
  function worldAt(node, key) {
    if (node < 0) return new Matrix4();
    const read = (path, into, width) => {
      const keyed = key !== undefined && channels.find((channel) => channel.node === node && channel.path === path);
      return keyed ? into.fromArray(keyed.values, key * width) : into.fromArray(nodes[node][path]);
    };
    const local = [
      read("translation", new Vector3(), 3),
      read("rotation", new Quaternion(), 4),
      read("scale", new Vector3(), 3),
    ];
    return worldAt(parentOf(node), key).multiply(new Matrix4().compose(...local));
  }
  const freed = [...nodes.keys()].filter((node) => loose.test(nodes[node].name));
  const kept = nodes.map((node, i) => ({
    ...node,
    ...(freed.includes(i) && partsAt(i)),
    children: node.children.filter((child) => !freed.includes(child)),
  }));
  const keys = freed.flatMap((node) =>
    ["translation", "rotation"].map((path) => ({
      node,
      path,
      times,
      values: times.flatMap((_, key) => partsAt(node, key)[path]),
    })),
  );
  return [
    { nodes: [...kept, { name: "MCH-torso", children: freed }] },
    [...channels.filter(({ node }) => !freed.includes(node)), ...keys],
  ];
}
