import {
  type Camera,
  type InstancedBufferGeometry,
  type IUniform,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  RGBADepthPacking,
  type WebGLRenderer,
} from "three";
import type { Draw } from "./draw-lists.ts";
import { deriveMaterial } from "./material.ts";
import type { Template } from "./template.ts";

export interface DrawContext {
  readonly template: Template;
  /** Those that all parts share. */
  readonly uniforms: Record<string, IUniform>;
  /** Sets every draw's `first` and `count` for this camera. */
  prepare(renderer: WebGLRenderer, camera: Camera): void;
}

/** Draws one part of the model for all members in view, or for all mirrored ones. */
export class PartMesh implements Draw {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  readonly part: number;
  readonly isMirrored: boolean;
  first = 0;
  count = 0;
  private readonly uniforms: Record<string, IUniform>;
  private readonly isSkinned: boolean;
  /** By the material that each is derived from. */
  private readonly materials = new Map<Material, Material>();

  constructor({ template, uniforms, prepare }: DrawContext, part: number, isMirrored: boolean) {
    const { mesh: source, geometry, matrix, carrier, morphNode = -1 } = template.parts[part];
    // three.js turns triangles inside out for a mirrored mesh. The shader takes the mirroring itself back.
    const mirror = isMirrored === matrix.determinant() < 0 ? 1 : -1;
    this.part = part;
    this.isMirrored = isMirrored;
    this.isSkinned = carrier === undefined;
    this.uniforms = {
      ...uniforms,
      crowdFirst: { value: 0 },
      crowdCarrier: { value: carrier ?? 0 },
      crowdMorphStart: { value: template.morphStarts.get(morphNode) ?? 0 },
      crowdMorphsAreAbsolute: { value: geometry.morphTargetsRelative ? 0 : 1 },
      crowdMirror: { value: mirror },
      crowdMeshMatrix: { value: matrix },
      crowdMeshInverse: { value: matrix.clone().invert() },
    };

    const { name, material, castShadow, receiveShadow, renderOrder, customDepthMaterial, customDistanceMaterial } =
      source;
    const mesh = new Mesh(geometry, Array.isArray(material) ? material.map(this.derive) : this.derive(material));
    this.mesh = Object.assign(mesh, { name, castShadow, receiveShadow, renderOrder, frustumCulled: false });
    mesh.layers.mask = source.layers.mask;
    mesh.scale.x = mirror;
    mesh.customDepthMaterial = this.derive(
      customDepthMaterial ?? new MeshDepthMaterial({ depthPacking: RGBADepthPacking }),
    );
    mesh.customDistanceMaterial = this.derive(customDistanceMaterial ?? new MeshDistanceMaterial());
    mesh.raycast = () => {};

    const setRange = (renderer: WebGLRenderer, camera: Camera) => {
      prepare(renderer, camera);
      this.uniforms.crowdFirst.value = this.first;
      geometry.instanceCount = this.count;
    };
    mesh.onBeforeShadow = (renderer, _object, _camera, shadowCamera) => setRange(renderer, shadowCamera);
    mesh.onBeforeRender = (renderer, scene, camera, _geometry, used, group) => {
      setRange(renderer, camera);
      if (used !== scene.overrideMaterial) return;
      // A pass for normals or depth swaps in a material that knows no crowd, so draw with its like, and not with it.
      mesh.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, mesh.matrixWorld);
      renderer.renderBufferDirect(camera, scene, geometry, this.derive(used), mesh, group as never);
      geometry.instanceCount = 0;
    };
  }

  get isSorted(): boolean {
    const { material } = this.mesh;
    return Array.isArray(material) ? material.some((each) => each.transparent) : material.transparent;
  }

  dispose(): void {
    for (const material of this.materials.values()) material.dispose();
  }

  private readonly derive = (source: Material): Material => {
    const derived = this.materials.get(source) ?? deriveMaterial(source, this.uniforms, this.isSkinned);
    this.materials.set(source, derived);
    return derived;
  };
}
