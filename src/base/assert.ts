/** States an invariant. A failure is a bug in Playhead, never the fault of a caller or a peer. */
export function assert(holds: unknown, invariant: string): asserts holds {
  if (!holds) throw new Error(`Playhead has a bug, please report it. This should hold: ${invariant}`);
}
