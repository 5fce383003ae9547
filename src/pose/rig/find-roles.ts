// Names vary least for a body's five ends: head, hands and feet. The other roles follow from the paths between them.
import { findFingers } from "./find-fingers.ts";
import { best, JointSearch } from "./joint-search.ts";
import { distance } from "./math.ts";
import { FINGERS, fingerRoles, type Roles, SIDES } from "./roles.ts";
import type { Tree } from "./tree.ts";
import { DEFORMS, SIDE_WORDS, WORDS } from "./words.ts";

/** Bounds the search in a scene of many characters. */
const MOST_CANDIDATES = 64;

/** The roles that names and the hierarchy give, which may be too few for a humanoid. Those in `given` stand. */
export function findRoles(tree: Tree, given: Roles): Roles {
  const finder = new RoleFinder(tree, given);
  finder.findAll();
  return finder.roles;
}

class RoleFinder extends JointSearch {
  readonly roles: Record<string, number>;

  constructor(tree: Tree, given: Roles) {
    super(tree);
    this.roles = { ...given };
  }

  findAll(): void {
    const { tree, roles } = this;
    for (const side of SIDES) this.assign(`${side}Hand`, this.findEnd(side, WORDS.hand, WORDS.arm));
    for (const side of SIDES) this.assign(`${side}Foot`, this.findEnd(side, WORDS.foot, WORDS.leg));
    const ends = [roles.leftHand, roles.rightHand, roles.leftFoot, roles.rightFoot];
    if (ends.some((end) => end === undefined)) {
      this.assign("head", this.named(tree.order, WORDS.head)[0]);
      return;
    }
    const chest = tree.fork(roles.leftHand, roles.rightHand);
    const pelvis = tree.fork(roles.leftFoot, roles.rightFoot);
    const waist = tree.fork(chest, pelvis);
    this.assign("head", this.findHead(chest, waist, ends));
    this.assign("hips", this.findHips(waist));
    for (const side of SIDES) {
      this.assignArm(side, chest);
      this.assignLeg(side, pelvis);
    }
    if ("head" in roles && "hips" in roles) this.assignTrunk(chest, pelvis);
  }

  private assign(role: string, node: number | undefined): void {
    if (node !== undefined && !Object.values(this.roles).includes(node)) this.roles[role] ??= node;
  }

  /** A hand or a foot. Where a limb's joints are only numbered, it is the third of them. */
  private findEnd(side: keyof typeof SIDE_WORDS, end: RegExp, limb: RegExp): number | undefined {
    const { tree } = this;
    const sided = this.named(tree.order, SIDE_WORDS[side]);
    let candidates = tree.topmost(this.named(sided, end));
    if (candidates.length === 0) {
      const tops = tree.topmost(this.named(sided, limb));
      candidates = tops.flatMap((top) => {
        const third = tree.below(top).filter((node) => this.stem(node) === this.stem(top))[1];
        return third ?? [];
      });
    }
    const deforming = this.named(candidates, DEFORMS);
    const [known] = Object.values(this.roles);
    // Meshes and controls of such a name lie near the root, and another character's joints lie far from this one's.
    const nearness = (node: number) => (known === undefined ? 0 : (tree.depths[tree.fork(node, known)] ?? -1));
    return best(
      (deforming.length > 0 ? deforming : candidates).slice(0, MOST_CANDIDATES),
      (node) => Math.min(tree.depths[node], 5) * 1e6 + nearness(node) * 1e3 + tree.depths[node],
    );
  }

  private findHead(chest: number, waist: number, ends: readonly number[]): number | undefined {
    const { tree } = this;
    const outsideLimbs = (top: number) => tree.below(top).filter((node) => !ends.some((end) => tree.holds(node, end)));
    const upper = outsideLimbs(chest);
    return (
      this.largest(this.named(upper, WORDS.head)) ??
      this.largest(this.named(outsideLimbs(waist), WORDS.head)) ??
      this.named(upper, WORDS.trunk).slice(1).at(-1)
    );
  }

  /** Where the legs part from the trunk, or the pelvis above that if they hang from the spine. */
  private findHips(waist: number): number | undefined {
    const deforms = (node: number) => DEFORMS.test(this.words[node]);
    // Limbs that move the skin may meet only in a control. Turning that would tear them from the skin's own spine.
    if (waist < 0 || (deforms(this.roles.leftHand) && !deforms(waist))) return undefined;
    return this.named(this.tree.path(-1, waist).slice(-3), WORDS.hips).at(-1) ?? waist;
  }

  private assignArm(side: string, chest: number): void {
    const hand = this.roles[`${side}Hand`];
    const bones = this.limbBones(chest, hand, WORDS.elbow);
    this.assign(`${side}LowerArm`, bones.pop());
    this.assign(`${side}UpperArm`, bones.pop());
    this.assign(`${side}Shoulder`, bones[0]);
    for (const [kind, joints] of findFingers(this, hand).entries()) {
      for (const [i, role] of fingerRoles(side, FINGERS[kind]).entries()) this.assign(role, joints[i]);
    }
  }

  private assignLeg(side: string, pelvis: number): void {
    const foot = this.roles[`${side}Foot`];
    const bones = this.limbBones(pelvis, foot, WORDS.knee);
    this.assign(`${side}LowerLeg`, bones.pop());
    this.assign(`${side}UpperLeg`, bones.pop());
    this.assign(`${side}Toes`, this.largest(this.named(this.tree.below(foot), WORDS.toes)));
  }

  /** The bones of a limb, down to the one that starts at its elbow or knee. */
  private limbBones(top: number, end: number, bend: RegExp): number[] {
    const { tree } = this;
    const path = tree.path(top, end).slice(0, -1);
    const plain = this.named(path);
    const joints = plain.length >= 2 ? plain : path;
    // A bone in segments repeats its name with a number, and a joint with no length starts no bone of its own.
    const starts = joints.filter((node, i) => {
      if (i === 0) return true;
      const hasLength = distance(tree.rest(node).position, tree.rest(end).position) > 0;
      return hasLength && this.stem(node) !== this.stem(joints[i - 1]);
    });
    const bones = starts.length >= 2 ? starts : joints;
    const [bent] = this.named(bones.slice(1), bend);
    return bent === undefined ? bones : bones.slice(0, bones.indexOf(bent) + 1);
  }

  private assignTrunk(chest: number, pelvis: number): void {
    const { tree, roles } = this;
    // A joint that carries the legs is left out, so that a mask of "@spine" is the upper body on every rig.
    const line = this.named(tree.path(roles.hips, roles.head).slice(0, -1)).filter((node) => !tree.holds(node, pelvis));
    const neck = roles.neck ?? this.named(line, WORDS.neck)[0] ?? line.find((node) => !tree.holds(node, chest));
    this.assign("neck", neck);
    const spine = line.filter((node) => tree.holds(node, chest) && (neck === undefined || !tree.holds(neck, node)));
    this.assign("spine", spine[0]);
    this.assign("chest", spine[spine.length >> 1]);
    this.assign("upperChest", spine.at(-1));

    const face = tree.below(roles.head);
    this.assign("jaw", this.largest(this.named(face, WORDS.jaw)));
    for (const side of SIDES) this.assign(`${side}Eye`, this.largest(this.named(face, WORDS.eye, SIDE_WORDS[side])));
  }

  /** A name without its numbers. */
  private stem(node: number): string {
    return this.words[node].replace(/[\d ]/g, "");
  }
}
