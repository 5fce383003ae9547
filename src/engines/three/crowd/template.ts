import { type Object3D, Vector3 } from "three";
import type { Layer } from "../../../playback/types.ts";
import type { Clip } from "../../../pose/clip.ts";
import { ENTRY_FLOATS, Palette, type PaletteEntry } from "../../../pose/palette.ts";
import { Pose } from "../../../pose/pose.ts";
import { withHumanoid } from "../../../pose/rig/given-roles.ts";
import type { Humanoid } from "../../../pose/rig/roles.ts";
import { sharedSkeleton } from "../../shared-skeleton.ts";
import { readSceneNodes, type SceneNodes } from "../scene-nodes.ts";
import { RECORD } from "./layout.ts";
import { type Joint, type Part, readParts } from "./parts.ts";
import type { Records } from "./records.ts";
import { Spaces } from "./spaces.ts";

/** What all members of a crowd share: the model's meshes, and the means to turn layers into a member's record. */
export class Template {
  readonly parts: readonly Part[];
  /** Poses each member in turn, so that its matrices never leave the processor's cache. */
  readonly pose: Pose;
  readonly recordFloats: number;
  /** By node: where its morph weights start in a record. */
  readonly morphStarts = new Map<number, number>();
  private readonly palette: Palette;
  private readonly morphs: { node: number; start: number; weights: Float32Array }[] = [];

  constructor(root: Object3D, humanoid: Humanoid | false | undefined) {
    const scene = readSceneNodes(root);
    const spaces = new Spaces(scene);
    const { parts, joints } = readParts(scene, spaces);
    const skeleton = sharedSkeleton(withHumanoid(scene.data, humanoid), neededNodes(scene, spaces, joints));
    const toEntry = ({ node, inverse, box }: Joint): PaletteEntry => ({
      slot: skeleton.slots[node],
      before: spaces.correction(node)?.elements,
      after: inverse.elements,
      centre: box.getCenter(new Vector3()).toArray(),
      halfSize: box.getSize(new Vector3()).divideScalar(2).toArray(),
    });
    this.parts = parts;
    this.pose = new Pose(skeleton);
    this.palette = new Palette(joints.map(toEntry));

    let end = RECORD.joints + joints.length * ENTRY_FLOATS;
    for (const node of new Set(parts.flatMap((part) => part.morphNode ?? []))) {
      const weights = this.pose.morphWeights(node).slice();
      this.morphs.push({ node, start: end, weights });
      this.morphStarts.set(node, end);
      end += weights.length;
    }
    this.recordFloats = Math.ceil(end / 4) * 4;
  }

  write(layers: readonly Layer<Clip>[], records: Records, index: number): void {
    const { pose, morphs } = this;
    pose.present(layers);
    // Only now, since posing may grow the kernel's memory.
    const { values } = records;
    const at = records.startOf(index);
    this.palette.write(pose.matrices, values, at + RECORD.box);
    for (let i = 0; i < morphs.length; i++) {
      const { node, start, weights } = morphs[i];
      values.set(pose.morphWeights(node, weights), at + start);
    }
  }

  dispose(): void {
    this.pose.dispose();
    this.palette.dispose();
    for (const { geometry } of this.parts) geometry.dispose();
  }
}

/** By node: whether it needs a matrix, as a joint or above one. An animator's handles and targets do not. */
function neededNodes({ objects }: SceneNodes, spaces: Spaces, joints: readonly Joint[]): boolean[] {
  const isNeeded = objects.map(() => false);
  for (const joint of joints) {
    for (let node: number | undefined = joint.node; node !== undefined && !isNeeded[node]; ) {
      isNeeded[node] = true;
      node = spaces.nodeOf(objects[node].parent);
    }
  }
  return isNeeded;
}
