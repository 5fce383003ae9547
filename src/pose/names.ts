import type { SkeletonData } from "./data.ts";

/** Node indices, each before its children, as a walk of the scene meets them. */
export function hierarchyOrder({ nodes, roots }: SkeletonData): number[] {
  const order: number[] = [];
  const seen = new Uint8Array(nodes.length);
  const waiting = roots.toReversed();
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    if (seen[node]) continue;
    seen[node] = 1;
    order.push(node);
    for (const child of nodes[node].children.toReversed()) waiting.push(child);
  }
  return order;
}

/** For each node, how many nodes of the same name come before it in the hierarchy. */
export function occurrences(skeleton: SkeletonData): number[] {
  const counts = new Map<string, number>();
  const result = skeleton.nodes.map(() => 0);
  for (const node of hierarchyOrder(skeleton)) {
    const { name } = skeleton.nodes[node];
    result[node] = counts.get(name) ?? 0;
    counts.set(name, result[node] + 1);
  }
  return result;
}

/** Mixamo's prefix is known by name, because three.js's loaders drop its colon. */
export function withoutPrefix(name: string): string {
  const afterNamespace = name.slice(Math.max(name.lastIndexOf(":"), name.lastIndexOf("|")) + 1);
  return afterNamespace.replace(/^mixamorig\d*_?/, "") || name;
}

/** What three.js's `PropertyBinding.sanitizeNodeName` does. */
function sanitized(name: string): string {
  return name.replace(/\s/g, "_").replace(/[[\].:/]/g, "") || name;
}

/** Ways to compare two names, strictest first, so that a loose match never takes the place of an exact one. */
const SPELLINGS = [(name: string) => name, sanitized, withoutPrefix, (name: string) => sanitized(withoutPrefix(name))];

/** Finds nodes by name, whichever exporter or loader spelt it. */
export class NameIndex {
  /** How many ways of matching `matches` knows. */
  static readonly LEVELS = SPELLINGS.length + 1;
  private readonly levels = Array.from({ length: NameIndex.LEVELS }, () => new Map<string, number[]>());
  /** By node: its name, in each of the spellings. */
  private readonly spellings: string[][] = [];

  constructor(skeleton: SkeletonData, order: readonly number[]) {
    for (const node of order) {
      const { name, alias } = skeleton.nodes[node];
      const spellings = SPELLINGS.map((spell) => spell(name));
      const keys = alias ? [...spellings, sanitized(alias)] : spellings;
      this.spellings[node] = spellings;
      keys.forEach((key, level) => {
        const nodes = this.levels[level].get(key);
        if (nodes) nodes.push(node);
        else this.levels[level].set(key, [node]);
      });
    }
  }

  /** The nodes that match at one level of strictness, in hierarchy order. The last level is that of aliases. */
  matches(name: string, level: number): readonly number[] {
    return this.levels[level].get((SPELLINGS[level] ?? sanitized)(name)) ?? NONE;
  }

  /** As `matches`, for the name of a node of another index, whose spellings are already known. */
  matchesOf(other: NameIndex, node: number, level: number): readonly number[] {
    const spellings = other.spellings[node];
    return this.levels[level].get(spellings[level] ?? spellings[SPELLINGS.indexOf(sanitized)]) ?? NONE;
  }

  /** As `find`, for the name of a node of another index. */
  findOf(other: NameIndex, node: number): readonly number[] {
    return this.levels.map((_, level) => this.matchesOf(other, node, level)).find((nodes) => nodes.length > 0) ?? NONE;
  }

  /** Every list that `matches` can give. */
  groups(): (readonly number[])[] {
    return this.levels.flatMap((level) => [...level.values()]);
  }

  /** The nodes that match best. */
  find(name: string): readonly number[] {
    for (let level = 0; level < NameIndex.LEVELS; level++) {
      const nodes = this.matches(name, level);
      if (nodes.length > 0) return nodes;
    }
    return NONE;
  }
}

const NONE: readonly number[] = [];
