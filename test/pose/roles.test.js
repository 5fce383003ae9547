import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { describe, expect, test } from "vitest";
import { exercise, fileOf, makeBody } from "./humanoids.js";
import { RIG_NAMES } from "./rig-names.js";
import { largestDifference, layer } from "./support.js";

const mixamo = makeBody(RIG_NAMES.Mixamo);
const renamed = (body, rename) => ({
  ...body,
  nodes: body.nodes.map((node, i) => ({ ...node, name: rename(node.name, i) })),
});
const rolesOf = async (body, options) => (await loadModel(fileOf(body), options)).skeleton.humanoid;
const numbered = renamed(mixamo, (_, i) => `j${i}`);
const numberedRoles = Object.fromEntries(Object.entries(mixamo.roles).map(([role, node]) => [role, `j${node}`]));

describe.each(Object.entries(RIG_NAMES))("%s", (_, nameSet) => {
  const body = makeBody(nameSet, { oddAxes: true, unit: 0.01, droop: 0.7 });

  test("has its roles found", async () => {
    expect(await rolesOf(body)).toEqual(body.names);
  });

  test.each([
    ["three.js's renaming", (name) => name.replace(/\s/g, "_").replace(/[.:]/g, "")],
    ["an exporter's prefix and numbers", (name, i) => `Hero|${name}_0${i}`],
  ])("keeps them after %s", async (_, rename) => {
    const copy = renamed(body, rename);
    const wanted = Object.entries(body.roles).map(([role, node]) => [role, copy.nodes[node].name]);
    expect(await rolesOf(copy)).toEqual(Object.fromEntries(wanted));
  });
});

test("meshes and props that are named after parts of the body get no role", async () => {
  const nodes = structuredClone(mixamo.nodes);
  const attach = (parent, name) => nodes.at(parent).children.unshift(nodes.push({ name }) - 1);
  const armature = nodes.length - 1;
  for (const name of ["Head", "Hand.L", "Foot.R"]) attach(armature, name);
  attach(mixamo.roles.upperChest, "Head_Strap");
  attach(mixamo.roles.leftHand, "Left Hand Shield");
  expect(await rolesOf({ nodes })).toEqual(mixamo.names);
});

test("of two characters in one file, one has all the roles", async () => {
  const shift = mixamo.nodes.length;
  const twin = mixamo.nodes.map((node) => ({
    ...node,
    name: `b:${node.name}`,
    children: node.children.map((c) => c + shift),
  }));
  expect(await rolesOf({ nodes: [...mixamo.nodes, ...twin] })).toEqual(mixamo.names);
});

test("a body on all fours is no humanoid, and says why", async () => {
  const nodes = mixamo.nodes.with(-1, { ...mixamo.nodes.at(-1), rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] });
  const { skeleton } = await loadModel(fileOf({ nodes }));
  expect(skeleton.humanoid).toBeUndefined();
  expect(() => new Pose(skeleton).worldMatrix("@head")).toThrow(/upright/);
});

test("a skeleton that is nearly a humanoid names the role that it lacks, and that one role mends it", async () => {
  const body = renamed(makeBody(RIG_NAMES.VRoid), (name) => name.replace("L_Foot", "peg"));
  const { skeleton, warnings } = await loadModel(fileOf(body));
  const source = await loadModel(fileOf(mixamo, exercise(mixamo)));
  expect(warnings.join()).toMatch(/nearly a humanoid.*leftFoot/);
  expect(new Pose(skeleton).check(await source.load(source.clips[0]))).toMatch(/no humanoid.*leftFoot/);
  expect(new Pose(skeleton).checkMask({ include: ["@spine"] })).toMatch(/leftFoot/);
  expect(await rolesOf(body, { humanoid: { leftFoot: "J_Bip_peg" } })).toEqual({
    ...body.names,
    leftFoot: "J_Bip_peg",
  });
});

describe("the humanoid option", () => {
  test("gives roles by name, by index, from the markers file, or from the five ends alone", async () => {
    expect(await rolesOf(numbered)).toBeUndefined();
    expect(await rolesOf(numbered, { humanoid: numberedRoles })).toEqual(numberedRoles);
    expect(await rolesOf(numbered, { humanoid: mixamo.roles })).toEqual(numberedRoles);
    const markers = Buffer.from(JSON.stringify({ humanoid: numberedRoles }));
    expect(await rolesOf(numbered, { markers })).toEqual(numberedRoles);
    expect(await rolesOf(numbered, { markers, humanoid: false })).toBeUndefined();

    const pick = (pattern) => Object.fromEntries(Object.entries(numberedRoles).filter(([role]) => pattern.test(role)));
    const found = await rolesOf(numbered, { humanoid: pick(/head|Hand|Foot/) });
    expect(found).toEqual(pick(/^[a-z]+$|Chest|Shoulder|Arm|Hand|Leg|Foot/));
  });

  const { names } = mixamo;
  test.each([
    [{ head: "Haed" }, /no joint "Haed" for head.*Nearest/],
    [{ haed: names.head }, /"haed" is no role.*"head"/],
    [JSON.parse('{ "__proto__": "Hips" }'), /"__proto__" is no role/],
    [{ head: 1.5 }, /humanoid.head must be/],
    [{ ...names, rightHand: names.leftHand }, /leftHand .* and rightHand are the same joint/],
    [{ ...names, leftHand: names.rightHand, rightHand: names.leftHand }, /leftHand .* is not below leftLowerArm/],
    [{ leftUpperLeg: names.leftUpperArm, leftHand: names.leftHand }, /leftHand .* cannot be below leftUpperLeg/],
    [true, /must be an object/],
  ])("refuses %j", async (humanoid, message) => {
    await expect(rolesOf(mixamo, { humanoid })).rejects.toMatchObject({
      code: "bad-argument",
      message: expect.stringMatching(message),
    });
  });

  test("is refused by its line in a markers file", async () => {
    const markers = Buffer.from('{\n"humanoid": { "head": "Haed" } }');
    await expect(rolesOf(mixamo, { markers })).rejects.toMatchObject({
      code: "bad-markers",
      message: expect.stringMatching(/2.*Haed/),
    });
  });
});

describe("a VRM file's table", () => {
  const entries = Object.entries(mixamo.roles);
  const humanBones = Object.fromEntries(entries.map(([role, node]) => [role, { node }]));
  const oldName = (role) => role.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal");
  const open = (extensions, body = numbered) => loadModel(fileOf(body, undefined, { extensions }));

  test.each([
    { VRMC_vrm: { humanoid: { humanBones } } },
    { VRMC_vrm_animation: { humanoid: { humanBones: { ...humanBones, tail: { node: 0 }, jaw: { node: 999 } } } } },
    { VRM: { humanoid: { humanBones: [...entries.map(([role, node]) => ({ bone: oldName(role), node })), null] } } },
  ])("gives the roles (%#)", async (extensions) => {
    expect((await open(extensions)).skeleton.humanoid).toEqual(numberedRoles);
  });

  test("that no body can have is warned of", async () => {
    const { skeleton, warnings } = await open({
      VRMC_vrm: { humanoid: { humanBones: { ...humanBones, head: humanBones.hips } } },
    });
    expect(skeleton.humanoid).toBeUndefined();
    expect(warnings.join()).toMatch(/hips .* and head are the same joint/);
  });
});

test.each(["Mixamo", "3ds Max Biped"])("a mask of @spine is the upper body of %s", async (name) => {
  const body = makeBody(RIG_NAMES[name]);
  const model = await loadModel(fileOf(body, exercise(body)));
  const [posed, rest] = [model.pose([layer(model.clips[0], 1, { mask: { include: ["@spine"] } })]), model.pose([])];
  const change = (role) => largestDifference(posed.worldMatrix(role), rest.worldMatrix(role));
  expect(change("@leftFoot")).toBeLessThan(1e-6);
  expect(change("@leftHand")).toBeGreaterThan(0.1);
  expect(posed.checkMask({ include: ["@leftHnad"] })).toMatch(/Nearest: "@leftHand"/);
});

test("deforming limbs that do not hang from the deforming spine make no humanoid, and say so", async () => {
  const { nodes, roles } = makeBody(RIG_NAMES["Rigify's deform bones"]);
  const limbs = [roles.leftUpperArm, roles.rightUpperArm, roles.leftUpperLeg, roles.rightUpperLeg];
  for (const node of nodes) node.children = node.children.filter((child) => !limbs.includes(child));
  nodes.at(-1).children.push(...limbs);
  const { skeleton, warnings } = await loadModel(fileOf({ nodes }));
  expect(skeleton.humanoid).toBeUndefined();
  expect(warnings.join()).toMatch(/its DEF- limbs do not hang from its DEF- spine/);
});
