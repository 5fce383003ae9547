import { MOVES } from "../../pose/layout.ts";
import type { LocalPose } from "../../pose/local-pose.ts";
import { keepRest } from "../rest-pose.ts";
import type { FileNode } from "./nodes.ts";
import { targetsOf } from "./skeleton.ts";
import type { Part } from "./types.ts";

/** Copies a pose into the nodes, but only what clips have moved, so that the rest stays the game's. */
export class NodeWriter {
  private readonly nodes: readonly FileNode[];
  private readonly pose: LocalPose;
  private revision = 0;
  /** `local` is the node's translation (3), rotation (4) and scale (3), as last read. */
  private moved: { node: number; part: Part; local: Float32Array }[] = [];
  private morphs: { target: { influence: number }; at: number }[] = [];

  constructor(nodes: readonly FileNode[], pose: LocalPose) {
    this.nodes = nodes;
    this.pose = pose;
  }

  /** Takes the pose. Call it straight after that was evaluated. */
  read(): void {
    if (this.revision !== this.pose.revision) this.list();
    for (const { node, local } of this.moved) this.pose.read(node, local);
  }

  /** Writes the pose that was last read. The setters tell Babylon that a matrix is stale. */
  write(): void {
    for (const { node, part, local } of this.moved) {
      const moves = this.pose.moves[node];
      if (moves & MOVES.translation) part.position.set(local[0], local[1], local[2]);
      if (moves & MOVES.scale) part.scaling.set(local[7], local[8], local[9]);
      if (!(moves & MOVES.rotation)) continue;
      part.rotationQuaternion ??= part.rotation.toQuaternion();
      part.rotationQuaternion.set(local[3], local[4], local[5], local[6]);
    }
    for (const { target, at } of this.morphs) target.influence = this.pose.morphs[at];
  }

  private list(): void {
    const { moves, skeleton, revision } = this.pose;
    this.revision = revision;
    this.moved = [];
    this.morphs = [];
    this.nodes.forEach(({ part, morphs }, node) => {
      keepRest(part, moves[node]);
      if (!moves[node]) return;
      this.moved.push({ node, part, local: new Float32Array(10) });
      for (const targets of morphs.map(targetsOf)) {
        for (const index of this.pose.movedTargets(node).filter((index) => index < targets.length)) {
          this.morphs.push({ target: targets[index], at: skeleton.morphStarts[node] + index });
        }
      }
    });
  }
}
