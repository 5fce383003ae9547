import { type Material, type Mesh, type Object3D, ObjectSpaceNormalMap, type SkinnedMesh } from "three";
import { PlayheadError, quote } from "../../../base/errors.ts";

/** Drawable objects that a crowd cannot copy, by three.js's flag for each. */
const OTHER_KINDS = ["InstancedMesh", "BatchedMesh", "Line", "Points", "Sprite", "LOD"];

export function unsupported(problem: string): PlayheadError {
  return new PlayheadError("crowd-unsupported", problem);
}

/** What about this object a crowd would draw wrongly, as a noun phrase. */
function findProblem(object: Object3D): string | undefined {
  const kind = OTHER_KINDS.find((each) => `is${each}` in object);
  if (kind) return `a ${kind}`;
  const { isMesh, geometry, material, bindMode } = object as SkinnedMesh;
  if (!isMesh) return undefined;
  if ("isInstancedBufferGeometry" in geometry) return "an InstancedBufferGeometry";
  if (bindMode === "detached") return 'a skin whose bindMode is "detached"';
  return [material].flat().map(findMaterialProblem).find(Boolean);
}

function findMaterialProblem(material: Material): string | undefined {
  if ("isNodeMaterial" in material) return "a NodeMaterial";
  if ("isRawShaderMaterial" in material) return "a RawShaderMaterial";
  const { normalMap, normalMapType } = material as { normalMap?: unknown; normalMapType?: number };
  return normalMap && normalMapType === ObjectSpaceNormalMap ? "a normal map in object space" : undefined;
}

/** Whether the object is a mesh that a crowd draws. Refuses a visible one that it would draw wrongly. */
export function checkDrawable(object: Object3D, isVisible: boolean): object is Mesh {
  const problem = findProblem(object);
  if (problem === undefined) return "isMesh" in object;
  if (!isVisible) return false;
  throw unsupported(
    `A crowd cannot draw ${problem}, as in ${quote(object.name)}. ` +
      "Remove or hide it, or use clones with threeEvaluator.",
  );
}
