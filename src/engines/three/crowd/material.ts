import { type IUniform, Material, type ShaderMaterial } from "three";
import { patchShader } from "./shader.ts";

/**
 * A material that draws `source` for a crowd. It inherits from `source`, where a clone would lose its
 * `onBeforeCompile` and miss every later change.
 */
export function deriveMaterial(source: Material, uniforms: Record<string, IUniform>, isSkinned: boolean): Material {
  // three.js keeps a material's programs and listeners by these.
  const { id, uuid } = new Material() as Material & { id: number };
  let ownVersions = 0;
  const derived: Material = Object.create(source, {
    id: { value: id },
    uuid: { value: uuid },
    _listeners: { value: undefined, writable: true },
    version: {
      get: () => source.version + ownVersions,
      set(version: number) {
        ownVersions = version - source.version;
      },
    },
  });
  if ("isShaderMaterial" in source) (derived as ShaderMaterial).uniforms = { ...(source as ShaderMaterial).uniforms };
  derived.onBeforeCompile = (shader, renderer) => {
    source.onBeforeCompile(shader, renderer);
    Object.assign(shader.uniforms, uniforms);
    patchShader(shader, isSkinned);
  };
  derived.customProgramCacheKey = () => `${source.customProgramCacheKey()} crowd ${isSkinned ? "skinned" : "rigid"}`;
  return derived;
}
