import { type Object3D, Quaternion } from "three";
import { MOVES } from "../../pose/layout.ts";
import type { LocalPose } from "../../pose/local-pose.ts";
import type { Character } from "../three/character.ts";
import type { Vrm } from "./types.ts";

interface BonePair {
  readonly node: number;
  readonly raw: Object3D;
  readonly normalized: Object3D;
  /** The normalized bone's rotation is `before` × the raw one's × `after`. */
  readonly before: Quaternion;
  readonly after: Quaternion;
}

/**
 * `vrm.update()` overwrites the file's bones from three-vrm's normalized ones. This gives those the pose, so it writes
 * the same again, with whatever the game has added to them in between.
 */
export class NormalizedBones {
  private readonly pose: LocalPose;
  private readonly pairs: BonePair[] = [];
  private readonly hips: BonePair | undefined;
  /** The nodes between the hips and the scene, nearest first. */
  private readonly aboveHips: { node: number; object: Object3D }[] = [];

  constructor({ humanoid }: Vrm, { objects, skeleton }: Character, pose: LocalPose) {
    const { parents, tree } = skeleton;
    this.pose = pose;
    for (const [role, { node: raw }] of Object.entries(humanoid.rawHumanBones)) {
      const node = objects.indexOf(raw);
      const normalized = humanoid.normalizedHumanBones[role]?.node;
      if (node < 0 || !normalized) continue;
      const before = new Quaternion(...tree.rest(parents[node]).rotation);
      const after = new Quaternion(...tree.rest(node).rotation).invert();
      this.pairs.push({ node, raw, normalized, before, after });
    }
    this.hips = this.pairs.find(({ raw }) => raw === humanoid.rawHumanBones.hips?.node);
    for (let node = parents[this.hips?.node ?? 0]; node > 0; node = parents[node]) {
      this.aboveHips.push({ node, object: objects[node] });
    }
  }

  write(): void {
    const { moves } = this.pose;
    for (const { node, raw, normalized, before, after } of this.pairs) {
      if (!(moves[node] & MOVES.rotation)) continue;
      normalized.quaternion.copy(turn.multiplyQuaternions(before, raw.quaternion).multiply(after));
    }
    const { hips, aboveHips } = this;
    if (!hips || !(moves[hips.node] & MOVES.translation || aboveHips.some(({ node }) => moves[node]))) return;
    // The normalized hips stand in the scene's own space.
    const place = hips.normalized.position.copy(hips.raw.position);
    for (const { object } of aboveHips)
      place.multiply(object.scale).applyQuaternion(object.quaternion).add(object.position);
  }
}

/** Each change to an object's own quaternion makes three.js work out its Euler angles. */
const turn = /* @__PURE__ */ new Quaternion();
