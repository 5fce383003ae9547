// three-vrm's own types are not imported: they do not resolve under TypeScript's "nodenext".
import type { Object3D } from "three";

/** What the evaluator uses of three-vrm's `VRM`, which fits it. */
export interface Vrm {
  /** What is added to the game's scene. */
  readonly scene: Object3D;
  /** The file's bones by role, and three-vrm's normalized copy of them. */
  readonly humanoid: {
    readonly rawHumanBones: Readonly<Record<string, { node: Object3D }>>;
    readonly rawRestPose: Readonly<Record<string, { position?: readonly number[]; rotation?: readonly number[] }>>;
    readonly normalizedHumanBones: Readonly<Record<string, { node: Object3D }>>;
    readonly normalizedHumanBonesRoot: Object3D;
  };
  /** Missing when the avatar has no expressions. */
  readonly expressionManager?: { readonly expressions: readonly VrmExpression[] };
}

/** What the evaluator uses of three-vrm's `VRMExpression`. */
export interface VrmExpression extends Object3D {
  /** Such as "happy". */
  readonly expressionName: string;
  /** From 0 to 1. */
  weight: number;
  /** Adds something that `vrm.update()` applies with it. */
  addBind(bind: { applyWeight(weight: number): void; clearAppliedWeight(): void }): void;
  /** Undoes `addBind`. */
  deleteBind(bind: { applyWeight(weight: number): void; clearAppliedWeight(): void }): void;
}
