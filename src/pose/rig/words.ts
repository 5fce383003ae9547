// What joints' names say. Patterns are matched against a name's words, in lower case with one space between them.
import { withoutPrefix } from "../names.ts";

/** "mixamorig:LeftForeArm2" gives "left fore arm 2", and "lhand" or "handl" gives "hand" with its side apart. */
export function wordsOf(name: string): string {
  return withoutPrefix(name)
    .slice(-100)
    .replace(/[A-Z]+(?![a-z])|[A-Z][a-z]+|\d+|[左右]/g, " $& ")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .replace(/\b(left|right|[lr](?=hand|wrist|foot|ankle|eye|toe|thumb|index))/g, "$& ")
    .replace(/(hand|wrist|foot|ankle|eye|toes?|ball)(left|right|[lr])\b/, "$1 $2");
}

export const SIDE_WORDS = { left: /\b(l|lf|lt|left)\b|左/, right: /\b(r|rt|right)\b|右/ };

/** Controls, attachment points, tips and the joints that only spread a twist: none of them has a role. */
export const HELPER =
  /\b(ik|fk|pole|target|ctrl|ctl|control|mch|end|tip|nub|top|site|socket|slot|share|part|null)\b|(?<!neck )twist|roll|assimp|捩|先|ｉｋ/;

/** Rigify's mark for the joints that move the skin, which have doubles that do not. */
export const DEFORMS = /^ *def\b/;

export const WORDS = {
  hips: /\bhips?\b|pelvis/,
  neck: /neck|首/,
  head: /\b(headx?|skull)\b|頭/,
  /** What a head with no name of its own may be called, as the last of a numbered line. */
  trunk: /spine|neck/,
  jaw: /\bjaw/,
  eye: /\beye(ball)?\b(?!.*(lid|brow|blink|lash))|目/,
  arm: /\barm\b/,
  elbow: /(fore|low(er)?) ?arm|elbow|radius|ひじ/,
  hand: /\b(hand|wrist)\b|手首/,
  leg: /\bleg\b/,
  knee: /low(er)? ?leg|calf|shin|knee|tibia|ひざ/,
  foot: /\b(foot|ankle)\b|足首/,
  toes: /toe|ball|foot/,
  palm: /carpal|palm|in hand/,
  /** In the order of `FINGERS`. */
  fingers: [/thumb|親指/, /index|point|人指/, /\bmid|中指/, /\bring|薬指/, /pink|little|small|小指/],
  /** The number says which finger it is. */
  numberedFinger: /(?:finger|digit)(?!s)\D*(\d)/,
};
