import { type Camera, Group, LOD, type Object3D, Vector2, type WebGLRenderer } from "three";
import { DrawLists } from "./draw-lists.ts";
import type { Roster } from "./member.ts";
import { PartMesh } from "./part-mesh.ts";
import { raycastCrowd } from "./picking.ts";
import { Places } from "./places.ts";
import { unsupported } from "./refusals.ts";

/** A crowd's objects in the scene, and what they do on each frame and in each pass. */
export class Drawing {
  readonly object: Object3D = new Group();
  private readonly roster: Roster;
  private readonly places = new Places();
  private readonly lists: DrawLists;
  /** One for each part, and then one for each part of mirrored members. */
  private readonly meshes: readonly PartMesh[];
  /** Those with anything to draw on this frame. */
  private draws: readonly PartMesh[] = [];

  constructor(roster: Roster) {
    const { template, records } = roster;
    this.roster = roster;
    this.lists = new DrawLists(roster, this.places);
    const uniforms = {
      crowdRecords: records.texture,
      crowdLists: this.lists.texture,
      crowdShape: { value: new Vector2(records.perRow, template.recordFloats / 4) },
    };
    const context = { template, uniforms, prepare: this.preparePass.bind(this) };
    this.meshes = [false, true].flatMap((isMirrored) =>
      template.parts.map((_, part) => new PartMesh(context, part, isMirrored)),
    );

    // An LOD's `update` is the only call that an object gets on every render before the shadows are drawn.
    const hook = new LOD();
    hook.update = () => this.prepareFrame();
    hook.layers.enableAll();
    for (const { mesh } of this.meshes) hook.add(mesh);
    this.object.add(hook);

    const drawn = this.meshes.map(({ mesh }) => mesh);
    this.object.raycast = (raycaster, hits) => {
      this.places.read(roster);
      for (const hit of raycastCrowd(roster, this.places, this.object, drawn, raycaster)) hits.push(hit);
    };
  }

  dispose(): void {
    this.object.removeFromParent().clear();
    this.lists.texture.value.dispose();
    for (const mesh of this.meshes) mesh.dispose();
  }

  private prepareFrame(): void {
    const { roster, places } = this;
    places.read(roster);
    for (const { mesh, part, isMirrored } of this.meshes) {
      const candidates = isMirrored ? places.mirroredCount : places.count - places.mirroredCount;
      mesh.visible = candidates > 0 && roster.wearers[part] > 0;
    }
    this.draws = this.meshes.filter(({ mesh }) => mesh.visible);
    this.lists.invalidate();
    if (places.count > 0) roster.records.upload();
  }

  private preparePass(renderer: WebGLRenderer, camera: Camera): void {
    if (!("isWebGLRenderer" in renderer)) {
      throw unsupported("A crowd needs a WebGLRenderer. On a WebGPURenderer, use clones with threeEvaluator.");
    }
    if (this.roster.records.isViewStale) this.roster.records.upload();
    const hasChanged = this.lists.update(this.draws, camera, this.object);
    // three.js uploads a texture only when the program, material or camera changes, and a point light has one camera.
    // biome-ignore lint/correctness/useHookAtTopLevel: this is WebGL's useProgram, and no React hook.
    if (hasChanged) renderer.state.useProgram(null as never);
  }
}
