import type { Layer } from "../../playback/types.ts";
import type { Clip } from "../../pose/clip.ts";
import { LocalPose } from "../../pose/local-pose.ts";
import type { Mask } from "../../pose/mask.ts";
import { Matrices } from "../../pose/matrices.ts";
import type { Queue } from "../../pose/workers/queue.ts";
import { straySkinProblem } from "../stray-skin.ts";
import { BoneClaim } from "./bone-claim.ts";
import { type Character, countEvaluator } from "./character.ts";
import { goDirect } from "./direct.ts";
import { ObjectWriter, restBones } from "./object-writer.ts";
import type { ThreeEvaluator } from "./types.ts";

/** Poses one character's objects, by writing their transforms or in direct mode. */
export class CharacterEvaluator implements ThreeEvaluator {
  readonly key: Character;
  protected readonly pose: LocalPose;
  private writer: ObjectWriter;
  /** In direct mode only. */
  private matrices: Matrices | undefined = undefined;
  private leaveDirect: (() => void) | undefined = undefined;
  private readonly claim: BoneClaim;
  private readonly wantsDirect: boolean;
  private readonly queue: Queue | undefined;
  private isDisposed = false;

  constructor(character: Character, direct: boolean, queue?: Queue) {
    this.key = character;
    this.pose = new LocalPose(character.skeleton);
    this.writer = new ObjectWriter(character, this.pose, false);
    this.claim = new BoneClaim(character.bones, (toDirect) => {
      this.setMode(false);
      // Direct mode leaves the bones' transforms alone, so they would keep this pose for whoever comes after it.
      if (toDirect) restBones(character, this.pose.moves);
    });
    this.wantsDirect = direct;
    this.queue = queue;
    countEvaluator(character, 1);
  }

  check(clip: Clip): string | undefined {
    const misfit = this.pose.check(clip);
    return straySkinProblem(this.key.strays, clip, this.pose.skeleton) ?? misfit;
  }

  describe(clip: Clip): string | undefined {
    return this.pose.describe(clip);
  }

  checkMask(mask: Mask): string | undefined {
    return this.pose.checkMask(mask);
  }

  present(layers: readonly Layer<Clip>[]): void {
    this.setMode(this.claim.renew(this.wantsDirect));
    this.show(layers);
  }

  repeat(): void {
    this.claim.renew(false);
    this.write();
  }

  dispose(): void {
    this.setMode(false);
    this.show([]);
    this.pose.forgetMoves();
    this.claim.release();
    if (!this.isDisposed) countEvaluator(this.key, -1);
    this.isDisposed = true;
  }

  /** Writes the last pose into the character's objects. */
  protected write(): void {
    this.writer.write();
  }

  private show(layers: readonly Layer<Clip>[]): void {
    const { pose, writer } = this;
    pose.take(layers);
    pose.evaluate(this.matrices, writer.needsLocals());
    writer.read();
    this.write();
  }

  private setMode(direct: boolean): void {
    if (direct === (this.matrices !== undefined)) return;
    const { root, objects, skeleton } = this.key;
    this.leaveDirect?.();
    this.matrices?.reset();
    this.matrices = direct ? new Matrices(skeleton, this.queue) : undefined;
    this.leaveDirect = this.matrices && goDirect(root, objects, skeleton, this.matrices);
    this.writer = new ObjectWriter(this.key, this.pose, direct);
  }
}
