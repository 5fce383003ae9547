// An engine's object forgets its rest pose as soon as a clip moves it. This remembers it for later evaluators.
import type { NodeData } from "../pose/data.ts";
import { MOVES } from "../pose/layout.ts";

type Rest = Pick<NodeData, keyof typeof MOVES>;

const PATHS = ["translation", "rotation", "scale", "weights"] as const;
const EVERY_PATH = 0b1111;

/** `kept` has the `MOVES` bits of the channels whose present values are not their rest. */
const remembered = new WeakMap<object, { rest: Rest; kept: number; isJoint: boolean }>();

/**
 * What a clip has moved rests as it did before. The other channels are the game's, and rest as they are now.
 * @param isJoint Once its character has played, a joint keeps all its channels: a game that turns one only poses it.
 */
export function restOf(object: object, isJoint: boolean, now: Rest): Rest {
  const known = remembered.get(object);
  const rest = { ...now };
  for (const path of PATHS) {
    if (known && known.kept & MOVES[path] && known.rest[path].length === now[path].length)
      rest[path] = known.rest[path];
  }
  remembered.set(object, { rest, kept: known?.kept ?? 0, isJoint });
  return rest;
}

/** Call it before writing these channels of an object that `restOf` has seen. */
export function keepRest(object: object, moves: number): void {
  const known = remembered.get(object);
  if (known) known.kept |= known.isJoint ? EVERY_PATH : moves;
}
