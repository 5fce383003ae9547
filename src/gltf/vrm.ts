// The tables of roles and of expressions in a .vrm or .vrma file.
import { anyList, anyObject, fields, lenient, natural, optional, text } from "../files/shape.ts";
import { ROLES, type Roles } from "../pose/rig/roles.ts";

const Table = lenient(fields({ humanoid: fields({ humanBones: anyObject }) }));
const OldTable = lenient(fields({ humanoid: fields({ humanBones: anyList }) }));
const Bone = lenient(fields({ node: natural, bone: optional(text, "") }));
const Group = lenient(anyObject, {});
const Expressions = lenient(fields({ expressions: fields({ preset: Group, custom: Group }) }));
const Expression = lenient(fields({ node: natural }));

/** By node: the expression that a .vrma keys on it. */
export function readVrmExpressions(extensions: Record<string, unknown>): Map<number, string> {
  const { preset, custom } = Expressions(extensions.VRMC_vrm_animation)?.expressions ?? {};
  const names = new Map<number, string>();
  for (const [name, given] of Object.entries({ ...custom, ...preset })) {
    const expression = Expression(given);
    if (expression) names.set(expression.node, name);
  }
  return names;
}

/** Undefined for a file with no table. Entries that name no role or no node are passed over. */
export function readVrmRoles(extensions: Record<string, unknown>, nodeCount: number): Roles | undefined {
  const table = Table(extensions.VRMC_vrm ?? extensions.VRMC_vrm_animation);
  const bones: [string | undefined, unknown][] = table
    ? Object.entries(table.humanoid.humanBones)
    : (OldTable(extensions.VRM)?.humanoid.humanBones.map((bone) => [undefined, bone]) ?? []);
  const roles: Record<string, number> = {};
  for (const [key, given] of bones) {
    const joint = Bone(given);
    if (!joint) continue;
    // VRM 0.x counts a thumb's bones from the proximal one.
    const role =
      key ?? joint.bone.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
    if (ROLES.includes(role) && joint.node < nodeCount) roles[role] = joint.node;
  }
  return Object.keys(roles).length > 0 ? roles : undefined;
}
