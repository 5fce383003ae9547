import { quote } from "../base/errors.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { Clip } from "../pose/clip.ts";
import { bindControl } from "../pose/controls/control.ts";
import type { ClipData, SkeletonData } from "../pose/data.ts";
import { listSome } from "../pose/rig/fit.ts";
import { skeletonOf } from "../pose/skeleton.ts";

interface RigFile {
  label: string;
  skeleton: SkeletonData;
}

/** What users should know of the files' rigs, and of how the clips of later files fit the first. */
export function rigWarnings(files: readonly RigFile[], clips: readonly ClipData[]): string[] {
  const [first] = files;
  const warnings: string[] = [];
  for (const file of files) {
    const { noBody } = skeletonOf(file.skeleton);
    if (noBody?.isNear && (file === first || !noBody.loose)) {
      const remedy = file === first && !noBody.loose ? ' The "humanoid" option can name its joints.' : "";
      warnings.push(`${file.label} is nearly a humanoid, but ${noBody.reason}.${remedy}`);
    }
    if (file === first) continue;
    const lacked = new Set<string>();
    for (const clip of clips.filter(({ rest }) => rest === file.skeleton)) {
      const { misfit, missing } = new Clip(clip).fit(skeletonOf(first.skeleton));
      if (misfit) warnings.push(`Clip ${quote(clip.name)} does not fit ${first.label}, the first file. ${misfit}`);
      else for (const joint of missing) lacked.add(joint);
    }
    if (lacked.size > 0) {
      warnings.push(`The clips of ${file.label} move joints that ${first.label} lacks: ${listSome([...lacked])}.`);
    }
  }
  return warnings;
}

/** Controls that the model lacks a joint or a morph target for. They may be meant for another skeleton, so they load. */
export function controlWarnings(catalog: Catalog, skeleton: SkeletonData, isVrm: boolean): string[] {
  return catalog.pins.flatMap(({ info: { name, control } }) => {
    // An avatar's expressions are known only to its evaluator.
    if (!control || (isVrm && "morph" in control)) return [];
    return bindControl(name, control, skeletonOf(skeleton)).misfit ?? [];
  });
}
