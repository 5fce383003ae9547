/** For each marker's ordinal, the cycles in which it counted: ranges from lowest to highest, in order. */
export type Ledger = Record<number, [number, number][]>;

/** Claims need not come in the order of their cycles, so their ledger keeps a few gaps open. */
export const CLAIM_RANGES = 8;
/** An authority's defaults, and all that a local host has. */
export const CLAIM_DEFAULTS = { claimTolerance: 0.05, claimWindow: 0.5 };

/** Enters one occurrence. False if it was there. Beyond `ranges` the oldest gap is closed, so nothing grows with cycles. */
export function enter(ledger: Ledger, ordinal: number, cycle: number, ranges: number): boolean {
  const known = ledger[ordinal] ?? [];
  if (known.some(([lowest, highest]) => cycle >= lowest && cycle <= highest)) return false;
  const merged: [number, number][] = [];
  for (const [lowest, highest] of [...known, [cycle, cycle]].sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && last[1] + 1 === lowest) last[1] = highest;
    else merged.push([lowest, highest]);
  }
  if (merged.length > ranges) merged.splice(0, 2, [merged[0][0], merged[1][1]]);
  ledger[ordinal] = merged;
  return true;
}
