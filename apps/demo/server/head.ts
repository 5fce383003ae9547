import type { ClipInfo, Layer } from "playhead";
import type { Model } from "playhead/gltf";
import { Pose } from "playhead/pose";

/** Tells which way a model's head points in any pose, with its aim and all its clips. */
export class Head {
  readonly #model: Model;
  readonly #joint: string;
  readonly #turn: number;
  readonly #pose: Pose;
  /** The way that the model faces at rest, along the joint's own axes. */
  readonly #forward: number[];

  /** `turn` makes the model face +Z. */
  constructor(model: Model, joint: string, turn: number) {
    this.#model = model;
    this.#joint = joint;
    this.#turn = turn;
    this.#pose = new Pose(model.skeleton);
    const rest = this.#pose.worldMatrix(joint);
    this.#forward = [0, 4, 8].map((axis) => rest[axis + 2] * Math.cos(turn) - rest[axis] * Math.sin(turn));
  }

  /** In radians about Y, from the fighter's heading. */
  turnIn(layers: readonly Layer<ClipInfo>[]): number {
    const matrix = this.#model.pose(layers, this.#pose).worldMatrix(this.#joint);
    const [x, z] = [0, 2].map((row) =>
      this.#forward.reduce((sum, share, axis) => sum + share * matrix[4 * axis + row], 0),
    );
    return Math.atan2(x, z) + this.#turn;
  }
}
