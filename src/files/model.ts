import { badArgument, checkArray, checkObject } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo } from "../catalog/types.ts";
import type { Layer } from "../playback/types.ts";
import { Clip, controlClip } from "../pose/clip.ts";
import type { ClipData, SkeletonData } from "../pose/data.ts";
import { Pose } from "../pose/pose.ts";
import { type Skeleton, skeletonOf } from "../pose/skeleton.ts";
import { parsePlainClip } from "./clip-file.ts";

/**
 * A character's clips and skeleton.
 *
 * @example
 * const model = await loadModel("knight.glb");
 * const replica = new Replica({ catalog: model.catalog, load: model.load });
 */
export interface Model {
  /** In file order, without blend spaces and controls. Names are unique; a version hashes the keys and all of ClipInfo but `uri`. */
  readonly clips: readonly ClipInfo[];
  /** The clips, blend spaces and controls, for an authority or an offline replica. */
  readonly catalog: Catalog;
  /** Of the first file, where there are several. */
  readonly skeleton: Skeleton;
  /** What was odd about the files but did not keep them from loading, one sentence each. */
  readonly warnings: readonly string[];
  /** Fits `ReplicaOptions.load`, and may be passed unbound. Rejects a version that this model does not have. */
  load(clip: ClipInfo): Promise<Clip>;
  /**
   * The pose that these layers make, in `out` or else in a new Pose.
   *
   * @example
   * const hand = model.pose(host.layersAt(claim.at)).worldMatrix("hand.r");
   */
  pose(layers: readonly Layer<ClipInfo>[], out?: Pose): Pose;
}

export interface ModelData {
  clips: readonly ClipInfo[];
  catalog: Catalog;
  /** Clip files, by version. */
  content: ReadonlyMap<string, Uint8Array>;
  skeleton: SkeletonData;
  /** Reads the files in `content`, where they may be of another format than 1. */
  parseClip?: (file: Uint8Array) => ClipData;
  /** The skeleton that each clip was made for, by version. The clips of one file share one object. */
  rests: ReadonlyMap<string, SkeletonData>;
  warnings: readonly string[];
}

export function modelFromData({
  clips,
  catalog,
  content,
  parseClip = parsePlainClip,
  rests,
  warnings,
  skeleton: nodes,
}: ModelData): Model {
  const skeleton = skeletonOf(nodes);
  const parsed = new Map<string, Clip>();

  const clipOf = (info: ClipInfo): Clip => {
    checkObject(info, "A clip (as the catalog gives it)");
    if (info.control) return controlClip(info);
    if (catalog.get(info.name) && !catalog.get(info.name, info.version)) {
      const problem = `The model has no version ${quote(String(info.version))} of clip ${quote(info.name)}`;
      throw new PlayheadError("unknown-clip", `${problem}. Load the same model and markers file as the server does.`);
    }
    const { name, version } = catalog.resolve(info.name, info.version, "The model: ").info;
    const file = content.get(version);
    if (!file)
      throw new PlayheadError("unknown-clip", `The model has no keys for ${quote(name)} version ${quote(version)}`);
    const clip = parsed.get(version) ?? new Clip({ ...parseClip(file), rest: rests.get(version) });
    parsed.set(version, clip);
    return clip;
  };

  return {
    clips: Object.freeze([...clips]),
    catalog,
    skeleton,
    warnings,
    load: async (clip) => clipOf(clip),
    pose(layers, out) {
      checkArray(layers, "layers");
      if (out !== undefined && !(out instanceof Pose)) throw badArgument("out", "a Pose", out);
      const loaded = layers.map((layer) => {
        checkObject(layer, "A layer");
        const { track, time, weight, priority, mask, additive, target } = layer;
        return { content: clipOf(layer.content), track, time, weight, priority, mask, additive, target };
      });
      const pose = out ?? new Pose(skeleton);
      pose.present(loaded);
      return pose;
    },
  };
}
