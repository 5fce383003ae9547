import type { Color, Intersection, Object3D, Quaternion, Raycaster, Vector3 } from "three";
import type { Humanoid } from "../../../pose/rig/roles.ts";
import type { ThreeEvaluator } from "../types.ts";

/** The options of `threeCrowd`. */
export interface CrowdOptions {
  /** Joints by role, where they are not found or are found wrongly; false for no humanoid. */
  humanoid?: Humanoid | false;
}

/** Many copies of one character, drawn with one call for each of its meshes. */
export interface Crowd {
  /** Add it to the scene. Set its `frustumCulled` to false to draw the members that are out of view too. */
  readonly object: Object3D;
  /** Those that are not disposed of, in no fixed order. */
  readonly members: readonly CrowdMember[];
  /** A new member at rest, with the position, rotation and scale that the root had. */
  add(): CrowdMember;
  /**
   * Where the ray first meets a visible member, as that is posed now.
   *
   * @example
   * raycaster.setFromCamera(pointer, camera);
   * crowd.pick(raycaster)?.member.tint.set("red");
   */
  pick(raycaster: Raycaster): CrowdHit | undefined;
  /** Disposes of every member, takes `object` out of the scene and frees what the crowd holds on the GPU. */
  dispose(): void;
}

/** One character of a crowd. Attach it to a host. Its place and looks are read whenever the crowd is drawn. */
export interface CrowdMember extends ThreeEvaluator {
  /** Within the crowd's `object`. */
  readonly position: Vector3;
  /** Its rotation within the crowd's `object`. */
  readonly quaternion: Quaternion;
  /** May be uneven, or negative. */
  readonly scale: Vector3;
  /** Whether it is drawn, casts shadows and can be picked. Default true. */
  visible: boolean;
  /** Multiplies the colour of all its materials. Default white. */
  readonly tint: Color;
  /**
   * Hides or shows a mesh, or all meshes below a node, on this member alone.
   *
   * @example
   * member.setMeshVisible("Knight_Helmet", false);
   */
  setMeshVisible(name: string, visible: boolean): void;
  /** Takes it out of the crowd for good. */
  dispose(): void;
}

/** What a `Raycaster` finds in a crowd. Its `object` has the name of the mesh that was hit. */
export interface CrowdHit extends Intersection {
  /** Who was hit. */
  member: CrowdMember;
}
