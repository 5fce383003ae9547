import type { Mesh, Vector3 } from "three";
import { locals } from "../../pose/evaluate.ts";
import { localIndex, MOVES, OFFSETS } from "../../pose/layout.ts";
import type { LocalPose } from "../../pose/local-pose.ts";
import { keepRotationTrue } from "./lazy-rotation.ts";
import type { SceneNodes } from "./scene-nodes.ts";

interface QuaternionFields {
  _x: number;
  _y: number;
  _z: number;
  _w: number;
}

/** Copies a pose into `position`, `quaternion`, `scale` and `morphTargetInfluences`, where clips move them. */
export class ObjectWriter {
  private readonly scene: Omit<SceneNodes, "data">;
  private readonly writes: { count: number };
  private readonly pose: LocalPose;
  private readonly skipsJoints: boolean;
  private revision = 0;
  // Flat lists, so that a frame touches no Object3D: a crowd's cost is in cache misses.
  private vectors: Vector3[] = [];
  private quaternions: QuaternionFields[] = [];
  /** Where each vector's value is, then each quaternion's. */
  private sources: number[] = [];
  private morphs: { mesh: Mesh; start: number; count: number }[] = [];

  constructor(scene: Omit<SceneNodes, "data">, writes: { count: number }, pose: LocalPose, skipsJoints: boolean) {
    this.scene = scene;
    this.writes = writes;
    this.pose = pose;
    this.skipsJoints = skipsJoints;
  }

  /** Whether `write` reads the pose's local transforms. */
  needsLocals(): boolean {
    if (this.revision !== this.pose.revision) this.list();
    return this.sources.length > 0;
  }

  write(): void {
    if (this.needsLocals()) this.writeTransforms();
    for (let i = 0; i < this.morphs.length; i++) {
      const { mesh, start, count } = this.morphs[i];
      const influences = mesh.morphTargetInfluences;
      if (influences) for (let j = 0; j < count; j++) influences[j] = this.pose.morphs[start + j];
    }
  }

  private writeTransforms(): void {
    const { vectors, quaternions, sources } = this;
    const { values, start } = locals;
    for (let i = 0; i < vectors.length; i++) {
      const vector = vectors[i];
      const at = start + sources[i];
      vector.x = values[at];
      vector.y = values[at + 4];
      vector.z = values[at + 8];
    }
    for (let i = 0; i < quaternions.length; i++) {
      const quaternion = quaternions[i];
      const at = start + sources[vectors.length + i];
      quaternion._x = values[at];
      quaternion._y = values[at + 4];
      quaternion._z = values[at + 8];
      quaternion._w = values[at + 12];
    }
    this.writes.count = (this.writes.count + 1) & 0x3fffffff;
  }

  private list(): void {
    const { moves, skeleton, revision } = this.pose;
    const rotations: number[] = [];
    this.revision = revision;
    this.vectors = [];
    this.quaternions = [];
    this.sources = [];
    this.morphs = [];
    this.scene.objects.forEach((object, node) => {
      for (const mesh of moves[node] & MOVES.weights ? this.scene.morphed[node] : []) {
        const start = skeleton.morphStarts[node];
        const count = Math.min(skeleton.morphStarts[node + 1] - start, mesh.morphTargetInfluences?.length ?? 0);
        this.morphs.push({ mesh, start, count });
      }
      if (this.skipsJoints && skeleton.slots[node] < skeleton.matrixParents.length) return;
      const at = localIndex(skeleton.slots[node]);
      for (const path of ["translation", "scale"] as const) {
        if (!(moves[node] & MOVES[path])) continue;
        this.vectors.push(path === "scale" ? object.scale : object.position);
        this.sources.push(at + OFFSETS[path]);
      }
      if (!(moves[node] & MOVES.rotation)) return;
      keepRotationTrue(object, this.writes);
      this.quaternions.push(object.quaternion as unknown as QuaternionFields);
      rotations.push(at + OFFSETS.rotation);
    });
    this.sources = this.sources.concat(rotations);
  }
}
