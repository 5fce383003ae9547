// Fixed bounds on what one file may describe. Each is checked before the things that it counts are built.
import { PlayheadError } from "../base/errors.ts";

const MOST = { nodes: 200_000, "morph weights": 2_000_000, markers: 100_000 };

/** `label` names the file, unless the caller's context will. */
export function checkCount(what: keyof typeof MOST, count: number, label?: string): void {
  if (count <= MOST[what]) return;
  const problem = `the count of ${what} is over the limit of ${MOST[what]}`;
  throw new PlayheadError("limit", label ? `${label}: ${problem}` : problem);
}

interface Described {
  name?: unknown;
  version?: unknown;
  markers?: unknown;
  points?: unknown;
}

/** For clips and blend spaces that may not be checked yet. A blend space has a copy of each marker of its clips. */
export function checkMarkerCount(clips: readonly unknown[], label: string): void {
  const listed = (list: unknown): ({ clip?: unknown; version?: unknown } | null)[] => (Array.isArray(list) ? list : []);
  const keyOf = (...parts: unknown[]) => JSON.stringify(parts.filter((part) => typeof part === "string"));
  const counts = new Map<string, number>();
  let total = 0;
  for (const clip of clips as (Described | null)[]) {
    const key = keyOf(clip?.name, clip?.version);
    const own = listed(clip?.markers).length;
    if (own > 0) counts.set(key, Math.max(own, counts.get(key) ?? 0));
    total += own;
    for (const point of listed(clip?.points)) total += counts.get(keyOf(point?.clip, point?.version)) ?? 0;
  }
  checkCount("markers", total, label);
}
