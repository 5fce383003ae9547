// Local transforms lie four nodes to a group, one component after another, so that one SIMD operation serves four
// nodes: tx tx tx tx ty ty ty ty … Both paths use this layout. A node's place in it is its slot.

export const LANES = 4;
export const GROUP_FLOATS = 10 * LANES;

/** Where each property starts in a group, in floats. */
export const OFFSETS = { translation: 0, rotation: 3 * LANES, scale: 7 * LANES } as const;

/** One bit for each property that a clip can move. */
export const MOVES = { translation: 1, rotation: 2, scale: 4, weights: 8 } as const;

/** Where a slot's first component is. The others follow `LANES` apart. */
export function localIndex(slot: number): number {
  return (slot >> 2) * GROUP_FLOATS + (slot & 3);
}
