import type { Object3D } from "three";
import type { Layer } from "../../playback/types.ts";
import type { Clip } from "../../pose/clip.ts";
import { LocalPose } from "../../pose/local-pose.ts";
import { Matrices } from "../../pose/matrices.ts";
import type { Queue } from "../../pose/workers/queue.ts";
import { sharedSkeleton } from "../shared-skeleton.ts";
import { goDirect } from "./direct.ts";
import { ObjectWriter } from "./object-writer.ts";
import { readSceneNodes, type SceneNodes } from "./scene-nodes.ts";

const characters = new WeakMap<Object3D, Character>();

/** What all evaluators of one root share: its rest pose, and the mode of the one that presented last. */
export class Character {
  readonly pose: LocalPose;
  private writer: ObjectWriter;
  /** In direct mode only. */
  private matrices: Matrices | undefined = undefined;
  private leaveDirect: (() => void) | undefined = undefined;
  private readonly root: Object3D;
  private readonly scene: Omit<SceneNodes, "data">;
  private readonly writes = { count: 0 };

  static of(root: Object3D): Character {
    const character = characters.get(root) ?? new Character(root);
    characters.set(root, character);
    return character;
  }

  private constructor(root: Object3D) {
    const { data, ...scene } = readSceneNodes(root, (object) => characters.has(object));
    const joints = scene.objects.map((object) => "isBone" in object && object !== root);
    this.root = root;
    this.scene = scene;
    this.pose = new LocalPose(sharedSkeleton(data, joints));
    this.writer = new ObjectWriter(scene, this.writes, this.pose, false);
  }

  present(layers: readonly Layer<Clip>[], direct: boolean, queue: Queue | undefined): void {
    if (direct !== (this.matrices !== undefined) || queue !== this.matrices?.queue) this.changeMode(direct, queue);
    this.pose.take(layers);
    this.pose.evaluate(this.matrices, this.writer.needsLocals());
    this.writer.write();
  }

  private changeMode(direct: boolean, queue: Queue | undefined): void {
    const { skeleton } = this.pose;
    this.leaveDirect?.();
    this.matrices?.reset();
    this.matrices = direct ? new Matrices(skeleton, queue) : undefined;
    this.leaveDirect = this.matrices && goDirect(this.root, this.scene.objects, skeleton, this.matrices);
    this.writer = new ObjectWriter(this.scene, this.writes, this.pose, direct);
  }
}
