import { type Channel, mapValues } from "../channel.ts";
import type { NodeData } from "../data.ts";
import type { Pairing } from "./pairing.ts";
import type { Link } from "./source-motion.ts";

/** A .vrma's track for an expression, as weights of each morph target or expression of that name. */
export function linkExpression({ channel, node }: Link, { source, target }: Pairing): Link[] {
  const { expression } = source.nodes[node];
  if (!expression || channel.path !== "translation") return [];
  return target.morphsNamed(expression).map(({ node, morph }) => ({
    node,
    channel: mapValues({ ...channel, path: "weights", morph }, ([x]) => [x]),
  }));
}

/** The target's nodes that take a source node's morph weights. An optimiser may move a mesh to children of its node. */
export function morphedNodes({ source, target, matches, taken }: Pairing, node: number): number[] {
  const hasMorphs = (each: number) => target.nodes[each]?.weights.length > 0;
  const parent = source.parents[node];
  const wasMoved = matches[node] < 0 && source.nodes[parent]?.weights.length === 0;
  const match = wasMoved ? matches[parent] : matches[node];
  if (hasMorphs(match)) return wasMoved && source.nodes[node].name ? [] : [match];
  if (wasMoved) return [];
  return target.nodes[match]?.children.filter((child) => hasMorphs(child) && !taken.has(child)) ?? [];
}

/** A weights channel in the order of another mesh's targets: by name where both have names, and otherwise as it is. */
export function reorderMorphs(
  channel: Channel,
  { morphNames: from }: NodeData,
  { morphNames: to }: NodeData,
): Channel[] {
  if (!from || !to || from.every((name, i) => name === to[i])) return [channel];
  const places = new Map(to.map((name, i) => [name, i]));
  return channel.first.flatMap((_, i) => {
    const name = from[(channel.morph ?? 0) + i];
    const morph = name ? places.get(name) : undefined;
    return morph === undefined ? [] : [{ ...mapValues(channel, (value) => [value[i]]), morph }];
  });
}
