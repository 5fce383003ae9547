import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { NodeData } from "../../../pose/data.ts";
import type { SceneNodes } from "../scene-nodes.ts";

/**
 * A member's place stands for the root's own transform, so a crowd needs matrices relative to the root. A pose's are
 * not quite that: they leave out the groups that place a loaded scene, and include a root that is a node of its file.
 */
export class Spaces {
  private readonly nodes: Map<Object3D | null | undefined, number>;
  private readonly corrections: Matrix4[] = [];
  private readonly rest: Matrix4[] = [];

  constructor({ objects, placements, data }: SceneNodes) {
    this.nodes = new Map(objects.map((object, node) => [object, node]));
    objects.forEach((object, node) => {
      const local = localMatrix(data.nodes[node]);
      if (node === 0) {
        this.corrections.push(local.invert());
        this.rest.push(new Matrix4());
        return;
      }
      const parent = this.nodeOf(object.parent) as number;
      const isPlacement = placements.has(object);
      if (isPlacement) local.compose(object.position, object.quaternion, object.scale);
      this.rest.push(local.premultiply(this.rest[parent]));
      this.corrections.push(isPlacement ? local : this.corrections[parent]);
    });
  }

  nodeOf(object: Object3D | null | undefined): number | undefined {
    return this.nodes.get(object);
  }

  /** What makes the node's model matrix relative to the root. Undefined if it is so already, as it mostly is. */
  correction(node: number): Matrix4 | undefined {
    return this.corrections[node].equals(new Matrix4()) ? undefined : this.corrections[node];
  }

  /** Relative to the root. */
  restMatrix(node: number): Matrix4 {
    return this.rest[node];
  }
}

function localMatrix({ translation, rotation, scale }: NodeData): Matrix4 {
  return new Matrix4().compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));
}
