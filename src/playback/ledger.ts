/** For each marker's slot, the cycles in which it counted: ranges from lowest to highest, in order. */
export type Ledger = Record<number, [number, number][]>;

/** Claims need not come in the order of their cycles, so their ledger keeps a few gaps open. */
export const CLAIM_RANGES = 8;

/** Enters one occurrence. False if it was there. Beyond `ranges` the oldest gap is closed, so nothing grows with cycles. */
export function enter(ledger: Ledger, slot: number, cycle: number, ranges: number): boolean {
  const known = ledger[slot] ?? [];
  if (known.some(([lowest, highest]) => cycle >= lowest && cycle <= highest)) return false;
  const merged: [number, number][] = [];
  for (const [lowest, highest] of [...known, [cycle, cycle]].sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && last[1] + 1 === lowest) last[1] = highest;
    else merged.push([lowest, highest]);
  }
  if (merged.length > ranges) merged.splice(0, 2, [merged[0][0], merged[1][1]]);
  ledger[slot] = merged;
  return true;
}
