/** What the evaluator uses of a Babylon.js `Node`. Every `TransformNode` and `Mesh` fits. */
export interface BabylonNode {
  /** The node's name in the glTF file, which a change of `name` leaves alone. */
  readonly id: string;
  /** The nodes directly below it. */
  getChildren(): BabylonNode[];
  /** "TransformNode", "Mesh" and so on. */
  getClassName(): string;
}

interface Vector {
  x: number;
  y: number;
  z: number;
  set(x: number, y: number, z: number): unknown;
}

interface Quaternion extends Omit<Vector, "set"> {
  w: number;
  set(x: number, y: number, z: number, w: number): unknown;
}

/** @internal */
export interface Morphs {
  readonly numTargets: number;
  getTarget(index: number): { readonly name: string; influence: number };
}

interface AnimationGroup {
  readonly isStarted: boolean;
  readonly targetedAnimations: readonly { target: unknown }[];
  reset(): void;
  stop(): void;
}

/**
 * The rest of a `TransformNode` or a mesh. Babylon's own types are not imported, so the package builds without it.
 * @internal
 */
export interface Part extends BabylonNode {
  readonly parent: BabylonNode | null;
  position: Vector;
  scaling: Vector;
  rotation: { toQuaternion(): Quaternion };
  rotationQuaternion: Quaternion | null;
  skeleton?: { bones: readonly { getTransformNode(): BabylonNode | null }[] } | null;
  morphTargetManager?: Morphs | null;
  getScene(): { animationGroups: readonly AnimationGroup[] };
}
