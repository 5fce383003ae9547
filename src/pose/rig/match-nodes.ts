import { NameIndex } from "../names.ts";
import type { Tree } from "./tree.ts";

/** How many levels below its matched ancestor a node is looked for. This keeps the search linear in the nodes. */
const DEEPEST = 16;

/** For each node of `source`, the node of `target` that stands for it, or -1. No node is given to two. */
export function matchNodes(source: Tree, target: Tree): Int32Array {
  const matches = new Int32Array(source.nodes.length).fill(-1);
  const isTaken = new Uint8Array(target.nodes.length);
  const take = (node: number, match: number | undefined) => {
    if (match === undefined || isTaken[match] || matches[node] >= 0) return;
    matches[node] = match;
    isTaken[match] = 1;
  };
  const nameOf = (node: number) => source.nodes[node].name;
  const namesakes = (node: number) => source.index.matches(nameOf(node), 0);

  // Names that are unique on both sides go first, each exact match before any looser one.
  const unique = source.order.filter((node) => nameOf(node) && namesakes(node).length === 1);
  const repeatedThere = new Set<number>();
  for (let level = 0; level < NameIndex.LEVELS; level++) {
    for (const node of unique) {
      const found = target.index.matchesOf(source.index, node, level);
      if (found.length > 1) repeatedThere.add(node);
      if (!repeatedThere.has(node)) take(node, found[0]);
    }
  }

  // The others are told apart by their nearest matched ancestor, so a prop or a second armature takes no one's place.
  const anchors = new Int32Array(source.nodes.length);
  const candidates = candidatesBelow(target, isTaken);
  for (const node of source.order) {
    const parent = source.parents[node];
    anchors[node] = parent < 0 ? -1 : matches[parent] >= 0 ? matches[parent] : anchors[parent];
    if (matches[node] < 0) take(node, candidates(anchors[node], target.index.findOf(source.index, node)));
  }

  // A named node that an exporter has put under another parent is still known by its order.
  const counts = new Map<string, number>();
  for (const node of source.order) {
    const occurrence = counts.get(nameOf(node)) ?? 0;
    counts.set(nameOf(node), occurrence + 1);
    if (nameOf(node) && matches[node] < 0) take(node, target.index.findOf(source.index, node)[occurrence]);
  }
  return matches;
}

/** Gives the next free node of a group below `top`, nearest first, and without passing through a taken one. */
function candidatesBelow(tree: Tree, isTaken: Uint8Array) {
  const roots = tree.order.filter((node) => tree.parents[node] < 0);
  let groupsOf: (readonly number[])[][] | undefined;
  const queuesByTop = new Map<number, Map<readonly number[], number[]>>();

  const listBelow = (top: number) => {
    groupsOf ??= groupsByNode(tree);
    const free = (top < 0 ? roots : tree.nodes[top].children).filter((node) => !isTaken[node]);
    for (const node of free) {
      if (tree.depths[node] - (tree.depths[top] ?? -1) >= DEEPEST) break;
      for (const child of tree.nodes[node].children) if (!isTaken[child]) free.push(child);
    }
    const queues = new Map<readonly number[], number[]>();
    for (const node of free.reverse()) {
      for (const group of groupsOf[node]) queues.get(group)?.push(node) ?? queues.set(group, [node]);
    }
    queuesByTop.set(top, queues);
    return queues;
  };

  return (top: number, group: readonly number[]): number | undefined => {
    if (group.length === 0) return undefined;
    const queue = (queuesByTop.get(top) ?? listBelow(top)).get(group) ?? [];
    while (isTaken[queue[queue.length - 1]]) queue.pop();
    return queue.pop();
  };
}

/** Nodes that match alike are one array in the index, which therefore stands for their name. */
function groupsByNode({ nodes, index }: Tree): (readonly number[])[][] {
  const groups = nodes.map((): (readonly number[])[] => []);
  for (const group of index.groups()) for (const node of group) groups[node].push(group);
  return groups;
}
