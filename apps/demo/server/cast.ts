// Finds, in any model, the clips and the joint that the pages need. Names are all there is to go by.
import type { ClipInfo } from "playhead";
import { Pose } from "playhead/pose";
import type { SkeletonData } from "../../../src/pose/data.ts";
import { skeletonOf } from "../../../src/pose/skeleton.ts";
import { turnToFront } from "../facing.ts";
import { GAITS } from "../gaits.ts";
import type { Role } from "../messages.ts";

export interface Cast {
  clips: Record<Role, ClipInfo>;
  /** The points of the "move" blend space that this model can fill, besides standing. */
  gaits: { name: string; source: ClipInfo; at: number[] }[];
  strafes: boolean;
  /** The joint from which an attack takes over, if the model has one. */
  upperBody: string | undefined;
  /** The joint that follows an opponent, if the model has one, and how high it is at rest. */
  head: string | undefined;
  headHeight: number | undefined;
  /** The turn about Y that makes the model face +Z. */
  turn: number;
}

export const DEATH = /(?<![a-z])(die|dead|death|dying)/i;
const ATTACK = /attack|slash|punch|strike|swing|kick|bite/i;
const ROLL = /(?<![a-z])roll|dodge|evade|dash/i;
const SIDEWAYS = /left|right|back/i;

export function castModel(all: readonly ClipInfo[], skeleton: SkeletonData): Cast {
  const moving = all.some((clip) => clip.duration > 0) ? all.filter((clip) => clip.duration > 0) : all;
  const named = (name: string) => moving.find((clip) => clip.name.toLowerCase() === name);
  const like = (pattern: RegExp, among = moving) => among.find((clip) => pattern.test(clip.name));
  const ahead = moving.filter((clip) => !SIDEWAYS.test(clip.name));
  const attacks = moving.filter((clip) => ATTACK.test(clip.name));

  const idle = named("idle") ?? like(/idle|stand|survey/i) ?? moving[0];
  const other = moving.findLast((clip) => clip !== idle && !DEATH.test(clip.name)) ?? idle;
  const walk = named("walk") ?? like(/walk/i, ahead) ?? like(/run|jog/i, ahead) ?? other;
  const run = named("run") ?? like(/run|jog|sprint/i, ahead) ?? walk;
  const attack = named("attack") ?? like(/spin|heavy/i, attacks) ?? attacks[0] ?? other;
  const blow = (n: number) => named(`combo-${n}`) ?? attacks[(n - 1) % attacks.length] ?? attack;
  const wave = named("wave") ?? like(/wave|cheer|greet/i) ?? attack;
  const clips = {
    idle,
    walk,
    run,
    wave,
    attack,
    dance: named("dance") ?? like(/danc/i) ?? wave,
    "combo-1": blow(1),
    "combo-2": blow(2),
    "combo-3": blow(3),
    roll: like(ROLL, ahead) ?? run,
    flinch: like(/flinch|hurt|^hit/i) ?? idle,
    die: like(DEATH) ?? idle,
  };

  const gaits = GAITS.flatMap(({ clip: name, pace, at }) => {
    const heading = name.slice(pace.length + 1);
    const isStraight = !heading.includes("-");
    const alike = (word: string) =>
      isStraight ? like(RegExp(`${word}.*${heading}|${heading}.*${word}`, "i")) : undefined;
    // The other pace's clip, stretched, is better than sliding along half idle.
    const source = heading === "" ? clips[pace] : (named(name) ?? alike(pace) ?? alike("(walk|run)"));
    return source ? [{ name, source, at }] : [];
  });
  const strafes = ["left", "right", "back"].every((heading) => gaits.some(({ name }) => name.endsWith(heading)));
  const rig = skeletonOf(skeleton);
  const upperBody = rig.humanoid?.spine ? "@spine" : findJoint(skeleton, [/spine/i, /abdomen/i, /chest|torso/i]);
  const head = rig.humanoid?.head ? "@head" : findJoint(skeleton, [/head/i]);
  const headHeight = head === undefined ? undefined : new Pose(rig).worldMatrix(head)[13];
  return { clips, gaits, strafes, upperBody, head, headHeight, turn: turnToFront(rig) };
}

/** The topmost joint whose name fits, by the first pattern that any fits. */
function findJoint({ nodes, roots }: SkeletonData, patterns: RegExp[]): string | undefined {
  const topDown = [...roots];
  for (const index of topDown) topDown.push(...nodes[index].children);
  const joints = topDown.map((index) => nodes[index]).filter((node) => node.children.length > 0);
  return patterns.map((pattern) => joints.find((joint) => pattern.test(joint.name))?.name).find(Boolean);
}
