import { type Camera, Frustum, Matrix4, type Object3D, RedFormat } from "three";
import { FloatTexture } from "./float-texture.ts";
import { TEXTURE_SIZE } from "./layout.ts";
import type { Roster } from "./member.ts";
import type { Places } from "./places.ts";

/** One draw call: the members that it covers, as a range of the lists. */
export interface Draw {
  readonly part: number;
  /** Whether it is for the mirrored members, or for the others. */
  readonly isMirrored: boolean;
  /** Whether far members must be drawn first, as for a transparent material. */
  readonly isSorted: boolean;
  first: number;
  count: number;
}

const view = /* @__PURE__ */ new Matrix4();
const projection = /* @__PURE__ */ new Matrix4();
const frustum = /* @__PURE__ */ new Frustum();
const planes = /* @__PURE__ */ new Float64Array(24);

/**
 * Which members each draw of a pass covers. They are in a texture, and not in an instanced attribute, because three.js
 * uploads attributes once a frame, and every shadow and every eye sees other members.
 */
export class DrawLists {
  readonly texture = new FloatTexture(TEXTURE_SIZE, RedFormat);
  private values = new Float32Array(TEXTURE_SIZE);
  private length = 0;
  /** From the crowd's space to the clip space of the camera that they were made for. */
  private readonly madeFor = new Matrix4();
  private readonly roster: Roster;
  private readonly places: Places;

  constructor(roster: Roster, places: Places) {
    this.roster = roster;
    this.places = places;
  }

  /** For a new frame. */
  invalidate(): void {
    this.madeFor.elements[0] = NaN;
  }

  /** Sets each draw's range. False if they are for this camera already. */
  update(draws: readonly Draw[], camera: Camera, crowd: Object3D): boolean {
    view.multiplyMatrices(camera.matrixWorldInverse, crowd.matrixWorld);
    if (projection.multiplyMatrices(camera.projectionMatrix, view).equals(this.madeFor)) return false;
    this.madeFor.copy(projection);
    frustum.setFromProjectionMatrix(projection, camera.coordinateSystem, camera.reversedDepth);
    planes.fill(0);
    for (const [i, { normal, constant }] of crowd.frustumCulled ? frustum.planes.entries() : []) {
      planes.set([normal.x, normal.y, normal.z, constant], i * 4);
    }
    const inView = this.listInView();
    for (const draw of draws) this.list(draw, inView);
    this.texture.upload(this.values.subarray(0, this.rowsFor(this.length) * TEXTURE_SIZE));
    return true;
  }

  /** The first list. Most draws share it. */
  private listInView(): number {
    const { spheres, count } = this.places;
    this.length = 0;
    this.reserve(count);
    const { values } = this;
    let length = 0;
    for (let member = 0, at = 0; member < count; member++, at += 4) {
      let nearest = Infinity;
      for (let i = 0; i < planes.length; i += 4) {
        const distance = planes[i] * spheres[at] + planes[i + 1] * spheres[at + 1] + planes[i + 2] * spheres[at + 2];
        // A plane of a camera with no far end is NaN, and culls nobody.
        if (distance + planes[i + 3] < nearest) nearest = distance + planes[i + 3];
      }
      if (nearest + spheres[at + 3] >= 0) values[length++] = member;
    }
    this.length = length;
    return length;
  }

  private list(draw: Draw, inView: number): void {
    const { members, wearers } = this.roster;
    const { mirrored, mirroredCount, count } = this.places;
    const isForAll = wearers[draw.part] === count && mirroredCount === (draw.isMirrored ? count : 0);
    if (isForAll && !draw.isSorted) {
      draw.first = 0;
      draw.count = inView;
      return;
    }
    this.reserve(inView);
    const { values } = this;
    draw.first = this.length;
    for (let i = 0; i < inView; i++) {
      const member = values[i];
      const isDrawn = members[member]?.shows[draw.part] && mirrored[member] === Number(draw.isMirrored);
      if (isDrawn) values[this.length++] = member;
    }
    draw.count = this.length - draw.first;
    if (draw.isSorted) values.subarray(draw.first, this.length).sort((a, b) => this.depthOf(a) - this.depthOf(b));
  }

  /** Falls with distance, since a camera looks along -z. */
  private depthOf(member: number): number {
    const { spheres } = this.places;
    const { elements } = view;
    return (
      elements[2] * spheres[member * 4] + elements[6] * spheres[member * 4 + 1] + elements[10] * spheres[member * 4 + 2]
    );
  }

  /** Makes room for more entries, in whole rows of the texture. */
  private reserve(more: number): void {
    if (this.length + more <= this.values.length) return;
    const values = new Float32Array(Math.ceil((this.length + more) / TEXTURE_SIZE) * 2 * TEXTURE_SIZE);
    values.set(this.values);
    this.values = values;
  }

  /** The texture keeps its height from pass to pass, however few members one of them sees. */
  private rowsFor(length: number): number {
    const rows = Math.max(Math.ceil(length / TEXTURE_SIZE), this.texture.value.image.height, 1);
    return this.texture.fit(rows, this.values.length / TEXTURE_SIZE);
  }
}
