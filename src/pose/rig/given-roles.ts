import { badArgument, checkObject } from "../../base/checks.ts";
import { PlayheadError, quote } from "../../base/errors.ts";
import { suggestNames } from "../../base/nearest.ts";
import type { SkeletonData } from "../data.ts";
import { findBody } from "./body.ts";
import { findImpossibleRole, type Humanoid, lackedRoles, parentRole, ROLES, type Roles } from "./roles.ts";
import { Tree } from "./tree.ts";

/**
 * The skeleton with a user's `humanoid` option applied. Roles that make a whole humanoid replace all others; fewer
 * are laid over those of the file's table, or those that are found. Refuses roles that give no humanoid.
 */
export function withHumanoid(data: SkeletonData, humanoid: Humanoid | false | undefined): SkeletonData {
  if (humanoid === undefined) return data;
  if (humanoid === false) return { ...data, humanoid };
  const tree = new Tree(data);
  const given = findJoints(checkObject(humanoid, "humanoid, unless it is false,"), tree);
  const roles = lackedRoles(given).length === 0 ? given : { ...data.humanoid, ...given };
  const body = findBody(tree, roles);
  if ("reason" in body) throw refuse(findImpossibleRole(given, tree) ?? body.reason);
  return { ...data, humanoid: body.roles };
}

function findJoints(humanoid: Record<string, unknown>, tree: Tree): Roles {
  const unknown = Object.keys(humanoid).find((role) => !ROLES.includes(role));
  if (unknown !== undefined) throw refuse(`${quote(unknown)} is no role`, suggestNames(unknown, ROLES));
  const roles: Record<string, number> = {};
  for (const role of ROLES) {
    const joint = humanoid[role];
    if (joint === undefined) continue;
    const isIndex = typeof joint === "number" && joint in tree.nodes;
    if (!isIndex && typeof joint !== "string") throw badArgument(`humanoid.${role}`, "a joint's name or index", joint);
    const nodes = isIndex ? [joint] : tree.index.find(joint as string);
    if (nodes.length === 0) {
      const names = tree.nodes.map(({ name }) => name).filter(Boolean);
      throw refuse(`there is no joint ${quote(`${joint}`)} for ${role}`, suggestNames(`${joint}`, names));
    }
    // Of the joints that share a name, the one that is meant is below the role's parent.
    const parent = roles[parentRole(role, roles) ?? ""] ?? -1;
    roles[role] = nodes.find((node) => node !== parent && tree.holds(parent, node)) ?? nodes[0];
  }
  return roles;
}

function refuse(reason: string, hint = ""): PlayheadError {
  return new PlayheadError("bad-argument", `The roles in "humanoid" do not fit the skeleton: ${reason}.${hint}`);
}
