import * as v from "valibot";
import { PlayheadError } from "../base/errors.ts";
import { checkCount } from "../files/bounds.ts";
import { findRoots } from "../files/hierarchy.ts";
import { anyList, float, floats, natural } from "../files/numbers.ts";
import { conform, inContext } from "../files/refusal.ts";
import type { SkeletonData } from "../pose/data.ts";
import { ROLES } from "../pose/rig/roles.ts";
import { encodeJsonFile, parseJsonFile } from "./json-file.ts";

const FORMAT = "playhead-skeleton";

const Fields = v.object({
  roots: v.array(natural),
  nodes: v.array(
    v.object({
      name: v.string(),
      children: v.array(natural),
      translation: floats(3),
      rotation: floats(4),
      scale: floats(3),
      weights: v.array(float),
      morphNames: v.optional(v.array(v.string())),
    }),
  ),
  humanoid: v.optional(v.union([v.literal(false), v.record(v.picklist(ROLES), natural)])),
});

export function encodeSkeletonFile({ roots, nodes, humanoid }: SkeletonData): Uint8Array {
  // On one line: git may change line ends on checkout, and with them the hash.
  return encodeJsonFile(FORMAT, { roots, nodes, ...(humanoid !== undefined && { humanoid }) }).filter(
    (byte) => byte !== 0x0a,
  );
}

export function parseSkeletonFile(bytes: Uint8Array, label = "The skeleton file"): SkeletonData {
  const file = parseJsonFile(bytes, label, FORMAT, v.looseObject({ nodes: anyList }));
  checkCount("nodes", file.nodes.length, label);
  const weightsOf = (node: unknown) => (node as { weights?: unknown[] } | null)?.weights;
  checkCount(
    "morph weights",
    file.nodes
      .map(weightsOf)
      .filter(Array.isArray)
      .reduce((sum, { length }) => sum + length, 0),
    label,
  );
  const skeleton = conform(Fields, file, `${label}: file`, "bad-catalog");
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
