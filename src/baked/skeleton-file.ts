import { PlayheadError } from "../base/errors.ts";
import { checkCount } from "../files/bounds.ts";
import { findRoots } from "../files/hierarchy.ts";
import { inContext } from "../files/refusal.ts";
import { anyList, anyObject, fields, float, list, natural, optional, text, where } from "../files/shape.ts";
import type { SkeletonData } from "../pose/data.ts";
import { ROLES } from "../pose/rig/roles.ts";
import { encodeJsonFile, parseJsonFile } from "./json-file.ts";

const FORMAT = "playhead-skeleton";

const isRole = ([role, node]: [string, unknown]) => ROLES.includes(role) && natural(node) >= 0;

const Fields = fields({
  roots: list(natural),
  nodes: list(
    fields({
      name: text,
      children: list(natural),
      translation: list(float, 3),
      rotation: list(float, 4),
      scale: list(float, 3),
      weights: list(float),
      morphNames: optional(list(text)),
      expression: optional(text),
    }),
  ),
  humanoid: optional(
    where<SkeletonData["humanoid"]>(
      "false, or nodes by role",
      (value) => value === false || Object.entries(anyObject(value)).every(isRole),
    ),
  ),
});

export function encodeSkeletonFile({ roots, nodes, humanoid }: SkeletonData): Uint8Array {
  // On one line: git may change line ends on checkout, and with them the hash.
  return encodeJsonFile(FORMAT, { roots, nodes, ...(humanoid !== undefined && { humanoid }) }).filter(
    (byte) => byte !== 0x0a,
  );
}

export function parseSkeletonFile(bytes: Uint8Array, label = "The skeleton file"): SkeletonData {
  const skeleton = parseJsonFile(bytes, label, FORMAT, (file) => {
    // Counted first, as `Fields` makes a copy.
    checkCount("nodes", fields({ nodes: anyList })(file).nodes.length, label);
    const { nodes } = fields({ nodes: list(fields({ weights: anyList })) })(file);
    checkCount(
      "morph weights",
      nodes.reduce((sum, { weights }) => sum + weights.length, 0),
      label,
    );
    return Fields(file);
  });
  try {
    if (findRoots(skeleton.nodes, "bad-catalog").join() !== skeleton.roots.toSorted((a, b) => a - b).join()) {
      throw new PlayheadError("bad-catalog", '"roots" must list exactly the nodes without a parent');
    }
    if (Object.values(skeleton.humanoid || {}).some((node) => node >= skeleton.nodes.length)) {
      throw new PlayheadError("bad-catalog", '"humanoid" names a node that does not exist');
    }
  } catch (error) {
    throw inContext(label, error, "bad-catalog");
  }
  return skeleton;
}
