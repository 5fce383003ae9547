import type { Mesh, Vector3 } from "three";
import { locals } from "../../pose/evaluate.ts";
import { LANES, localIndex, MOVES, OFFSETS } from "../../pose/layout.ts";
import type { LocalPose } from "../../pose/local-pose.ts";
import { keepRest } from "../rest-pose.ts";
import type { Character } from "./character.ts";
import { keepRotationTrue } from "./lazy-rotation.ts";

interface QuaternionFields {
  _x: number;
  _y: number;
  _z: number;
  _w: number;
}

/** Copies a pose into `position`, `quaternion`, `scale` and `morphTargetInfluences`, where clips move them. */
export class ObjectWriter {
  private readonly character: Character;
  private readonly pose: LocalPose;
  private readonly skipsJoints: boolean;
  private revision = 0;
  // Flat lists, so that a frame touches no Object3D: a crowd's cost is in cache misses.
  private vectors: Vector3[] = [];
  private quaternions: QuaternionFields[] = [];
  /** Where each vector's value is among the local transforms, then each quaternion's. */
  private sources: number[] = [];
  /** Their components as last read, in the same order. */
  private values = new Float32Array(0);
  private morphs: { mesh: Mesh; start: number; targets: number[] }[] = [];

  constructor(character: Character, pose: LocalPose, skipsJoints: boolean) {
    this.character = character;
    this.pose = pose;
    this.skipsJoints = skipsJoints;
  }

  /** Whether `read` needs the pose's local transforms. */
  needsLocals(): boolean {
    if (this.revision !== this.pose.revision) this.list();
    return this.sources.length > 0;
  }

  /** Takes the pose. Call it straight after that was evaluated. */
  read(): void {
    if (!this.needsLocals()) return;
    const { sources, values } = this;
    const { values: from, start } = locals;
    const vectorCount = this.vectors.length;
    for (let i = 0, to = 0; i < sources.length; i++) {
      const at = start + sources[i];
      values[to++] = from[at];
      values[to++] = from[at + LANES];
      values[to++] = from[at + 2 * LANES];
      if (i >= vectorCount) values[to++] = from[at + 3 * LANES];
    }
  }

  /** Writes the pose that was last read. */
  write(): void {
    const { vectors, quaternions, morphs, values } = this;
    let at = 0;
    for (let i = 0; i < vectors.length; i++) {
      const vector = vectors[i];
      vector.x = values[at++];
      vector.y = values[at++];
      vector.z = values[at++];
    }
    for (let i = 0; i < quaternions.length; i++) {
      const quaternion = quaternions[i];
      quaternion._x = values[at++];
      quaternion._y = values[at++];
      quaternion._z = values[at++];
      quaternion._w = values[at++];
    }
    for (let i = 0; i < morphs.length; i++) {
      const { mesh, start, targets } = morphs[i];
      const influences = mesh.morphTargetInfluences;
      for (let j = 0; influences && j < targets.length; j++) {
        influences[targets[j]] = this.pose.morphs[start + targets[j]];
      }
    }
  }

  private list(): void {
    const { moves, skeleton, revision } = this.pose;
    const rotations: number[] = [];
    this.revision = revision;
    this.vectors = [];
    this.quaternions = [];
    this.sources = [];
    this.morphs = [];
    this.character.objects.forEach((object, node) => {
      keepRest(object, moves[node]);
      for (const mesh of moves[node] & MOVES.weights ? this.character.morphed[node] : []) {
        const count = mesh.morphTargetInfluences?.length ?? 0;
        const targets = this.pose.movedTargets(node).filter((target) => target < count);
        this.morphs.push({ mesh, start: skeleton.morphStarts[node], targets });
      }
      if (this.skipsJoints && skeleton.slots[node] < skeleton.matrixParents.length) return;
      const at = localIndex(skeleton.slots[node]);
      for (const path of ["translation", "scale"] as const) {
        if (!(moves[node] & MOVES[path])) continue;
        this.vectors.push(path === "scale" ? object.scale : object.position);
        this.sources.push(at + OFFSETS[path]);
      }
      if (!(moves[node] & MOVES.rotation)) return;
      keepRotationTrue(object);
      this.quaternions.push(object.quaternion as unknown as QuaternionFields);
      rotations.push(at + OFFSETS.rotation);
    });
    this.sources = this.sources.concat(rotations);
    this.values = new Float32Array(this.vectors.length * 3 + this.quaternions.length * 4);
  }
}

/** Puts the bones' channels that `moves` names back to rest. */
export function restBones({ objects, skeleton }: Character, moves: Uint8Array): void {
  for (let slot = 0; slot < skeleton.matrixParents.length; slot++) {
    const node = skeleton.nodeAt(slot);
    const { position, quaternion, scale } = objects[node];
    const rest = Array.from({ length: 10 }, (_, i) => skeleton.rest[localIndex(slot) + i * LANES]);
    if (moves[node] & MOVES.translation) position.fromArray(rest, 0);
    if (moves[node] & MOVES.rotation) quaternion.fromArray(rest, 3);
    if (moves[node] & MOVES.scale) scale.fromArray(rest, 7);
  }
}
