import type { Object3D } from "three";

const claims = new WeakMap<Object3D, BoneClaim>();

/**
 * Direct mode hides bones from everything else that writes them, so an evaluator may use it only while it has its
 * bones to itself. Each evaluator claims its bones on every frame, which costs nothing until another does so too.
 */
export class BoneClaim {
  private state: "free" | "held" | "lost" = "free";
  private readonly bones: readonly Object3D[];
  private readonly onLost: (toDirect: boolean) => void;

  constructor(bones: readonly Object3D[], onLost: (toDirect: boolean) => void) {
    this.bones = bones;
    this.onLost = onLost;
  }

  /** Takes the bones, and says whether to use direct mode: not if another has had any of them since the last call. */
  renew(wantsDirect: boolean): boolean {
    if (this.state === "held") return wantsDirect;
    const direct = wantsDirect && this.state === "free";
    for (const bone of this.bones) {
      const other = claims.get(bone);
      if (other !== this) other?.lose(direct);
      claims.set(bone, this);
    }
    this.state = "held";
    return direct;
  }

  release(): void {
    for (const bone of this.bones) if (claims.get(bone) === this) claims.delete(bone);
    this.state = "free";
  }

  private lose(toDirect: boolean): void {
    if (this.state !== "held") return;
    this.state = "lost";
    this.onLost(toDirect);
  }
}
