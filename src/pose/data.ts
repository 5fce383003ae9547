/** A node at rest. Its index in `SkeletonData.nodes` is its index in the glTF file. */
export interface NodeData {
  /** As in the file; "" when it has none. */
  readonly name: string;
  /** What an engine calls it, where that may differ. Tried when no name matches. */
  readonly alias?: string;
  /** Indices, in the file's order. */
  readonly children: readonly number[];
  readonly translation: readonly number[];
  /** x, y, z, w. */
  readonly rotation: readonly number[];
  readonly scale: readonly number[];
  /** One for each morph target of its mesh. */
  readonly weights: readonly number[];
  /** The names of those targets, where the file gives them. */
  readonly morphNames?: readonly string[];
  /** In a .vrma: the expression whose weight is the x of this node's translation. */
  readonly expression?: string;
}

export interface SkeletonData {
  readonly nodes: readonly NodeData[];
  /** The nodes without a parent: the default scene's in its order, then any others. */
  readonly roots: readonly number[];
  /** A node's index by its role, from a file's table or a user. False for no humanoid. Left out, roles are found. */
  readonly humanoid?: Readonly<Record<string, number>> | false;
}

/** One animated property of one node, with its keys as glTF defines them. */
export interface ChannelData {
  /** The node's name in the file. */
  readonly node: string;
  /** Tells nodes of one name apart: what `occurrences()` gives for it in the clip's own skeleton. */
  readonly occurrence: number;
  readonly path: "translation" | "rotation" | "scale" | "weights";
  /** For weights with one number to a key: the only morph target that it moves. */
  readonly morph?: number;
  readonly interpolation: "LINEAR" | "STEP" | "CUBICSPLINE";
  /** Seconds, finite, never falling. At least one. */
  readonly times: Float32Array;
  /** Finite. For CUBICSPLINE each key is in-tangent, value, out-tangent. */
  readonly values: Float32Array;
}

export interface ClipData {
  readonly name: string;
  readonly duration: number;
  readonly channels: readonly ChannelData[];
  /** The pose that an additive layer is measured from, as channels of one key. Default: its own first frame. */
  readonly reference?: readonly ChannelData[];
  /** The skeleton that it was made for. Without it, a clip binds by name and plays as keyed. */
  readonly rest?: SkeletonData;
}

/** The transform of a node that lies on its parent. */
export const IDENTITY = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

/** The `times` of a channel with one key. Shared, so never write to it. */
export const AT_START = new Float32Array(1);
