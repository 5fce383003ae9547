import type { JointSearch } from "./joint-search.ts";
import { distance } from "./math.ts";
import { FINGERS } from "./roles.ts";
import { WORDS } from "./words.ts";

/** The joints of each finger from its base outwards, in the order of `FINGERS`. One that is not found has none. */
export function findFingers(search: JointSearch, hand: number): number[][] {
  const { tree, words } = search;
  const joints = search.named(tree.below(hand));
  // The last word decides, as in "RingPinky1".
  const kindOf = (node: number) => WORDS.fingers.findLastIndex((pattern) => pattern.test(words[node]));
  const bases = FINGERS.map((_, kind) => search.largest(joints.filter((node) => kindOf(node) === kind)));

  const numberOf = (node: number) => Number(WORDS.numberedFinger.exec(words[node])?.[1]);
  const numbered = tree.topmost(joints.filter((node) => kindOf(node) < 0 && numberOf(node) >= 0));
  // The thumb is finger 0, or finger 1 where the count goes up to 5.
  const thumb = numbered.some((node) => numberOf(node) === 5) ? 1 : 0;
  for (const node of numbered) bases[numberOf(node) - thumb] ??= node;

  const gap = (a: number, b: number) => distance(tree.rest(a).position, tree.rest(b).position);
  return FINGERS.map((_, kind) => {
    const line: number[] = [];
    for (let node = bases[kind]; node !== undefined; node = search.largest(tree.nodes[node].children)) line.push(node);
    const bones = search.named(line);
    if (kind === 0 || bones.length < 2) return bones;
    // A bone inside the palm starts near the wrist and is long, whereas a knuckle is far from it.
    const isInPalm =
      WORDS.palm.test(words[bones[0]]) || (bones.length > 3 && gap(bones[0], bones[1]) > gap(hand, bones[0]));
    return bones.slice(isInPalm ? 1 : 0);
  });
}
