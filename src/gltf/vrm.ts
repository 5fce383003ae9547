// The table of roles in a .vrm or .vrma file.
import * as v from "valibot";
import { ROLES, type Roles } from "../pose/rig/roles.ts";

const Table = v.object({ humanoid: v.object({ humanBones: v.record(v.string(), v.unknown()) }) });
const OldTable = v.object({ humanoid: v.object({ humanBones: v.array(v.unknown()) }) });
const Bone = v.object({ node: v.number(), bone: v.optional(v.string(), "") });

/** Undefined for a file with no table. Entries that name no role or no node are passed over. */
export function readVrmRoles(extensions: Record<string, unknown>, nodeCount: number): Roles | undefined {
  const table = extensions.VRMC_vrm ?? extensions.VRMC_vrm_animation;
  const bones: [string | undefined, unknown][] = v.is(Table, table)
    ? Object.entries(table.humanoid.humanBones)
    : v.is(OldTable, extensions.VRM)
      ? extensions.VRM.humanoid.humanBones.map((bone) => [undefined, bone])
      : [];
  const roles: Record<string, number> = {};
  for (const [key, given] of bones) {
    const { success, output } = v.safeParse(Bone, given);
    if (!success) continue;
    // VRM 0.x counts a thumb's bones from the proximal one.
    const role =
      key ?? output.bone.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
    const { node } = output;
    if (ROLES.includes(role) && Number.isInteger(node) && node >= 0 && node < nodeCount) roles[role] = node;
  }
  return Object.keys(roles).length > 0 ? roles : undefined;
}
