import { AdditiveAnimationBlendMode, type AnimationClip, type Object3D } from "three";
import { badArgument, checkArray, checkObject } from "../../base/checks.ts";
import { PlayheadError, quote } from "../../base/errors.ts";
import { suggestNames } from "../../base/nearest.ts";
import { checkOptionNames } from "../../base/options.ts";
import {
  assembleModel,
  type ClipNotes,
  CREATE_OPTIONS,
  type CreateModelOptions,
  type IndexedClip,
} from "../../files/assemble-model.ts";
import type { Model } from "../../files/model.ts";
import { conform, oneOf, onlyFields, optional, text } from "../../files/shape.ts";
import { nameClips } from "../../gltf/clip-names.ts";
import { withRootMotion } from "../../gltf/edits/onto-model.ts";
import { markersInExtras } from "../../gltf/extras.ts";
import { listSome } from "../../pose/rig/fit.ts";
import { checkRoot } from "./check-root.ts";
import { readSceneNodes } from "./scene-nodes.ts";
import { readTracks } from "./tracks.ts";

/** What {@link modelFromThree} may be told of one clip. */
export interface ThreeClipNotes extends ClipNotes {
  /** As in a markers file: the clip plays in place, and its travel goes to the catalog. */
  rootMotion?: boolean | { joint?: string; turn?: boolean; vertical?: boolean };
}

/** The options of {@link modelFromThree}. */
export interface ModelFromThreeOptions extends CreateModelOptions {
  /** Each clip's markers, defaults, `clientMay` and `rootMotion`, by its name without the prefix. */
  clips?: Readonly<Record<string, ThreeClipNotes>>;
}

/**
 * A model from what FBXLoader, BVHLoader, GLTFLoader or code has made. It needs no renderer, so a server can call it
 * too. Tracks that move no node's transform or morph weights are left out, and named in `warnings`.
 *
 * @param root - What an AnimationMixer would be given, in its rest pose.
 * @example
 * const fbx = await new FBXLoader().loadAsync("dancer.fbx");
 * const model = modelFromThree(fbx, fbx.animations);
 */
export function modelFromThree(
  root: Object3D,
  clips: readonly AnimationClip[],
  options: ModelFromThreeOptions = {},
): Model {
  checkRoot(root);
  checkOptionNames(options, "modelFromThree", [...CREATE_OPTIONS, "clips"]);
  for (const clip of checkArray(clips, "clips") as AnimationClip[]) {
    if (!Array.isArray(clip?.tracks)) throw badArgument("Each clip", "a three.js AnimationClip", clip);
  }
  const warnings: string[] = [];
  const animations = clips.map(({ name }) => ({ name: name ?? "" }));
  const names = nameClips([{ stem: undefined, isChosen: false, animations }], warnings);
  const notes = checkNotes(options.clips ?? {}, names);
  // GLTFLoader copies an animation's extras there.
  const ownMarkers = markersInExtras(
    clips.map((clip) => clip.userData),
    "The clips",
  );
  const scene = readSceneNodes(root);

  const converted = clips.map(({ tracks, duration, blendMode }, i): IndexedClip => {
    const name = names[i];
    const { channels, ignored } = readTracks(tracks, scene);
    if (ignored.length > 0) {
      const listed = listSome(ignored.map(quote));
      warnings.push(`Clip ${quote(name)}: these tracks are ignored, as they move no node or morph target: ${listed}.`);
    }
    const markers = ownMarkers[i] === "foreign" ? undefined : ownMarkers[i];
    const { rootMotion, ...given } = notes.get(name) ?? {};
    const extractTravel = rootMotion ? travelExtractor(rootMotion, warnings) : undefined;
    const defaults = blendMode === AdditiveAnimationBlendMode ? { additive: true, ...given.defaults } : given.defaults;
    return {
      markers,
      ...given,
      defaults,
      name,
      duration: duration >= 0 ? duration : undefined,
      channels,
      extractTravel,
    };
  });
  return assembleModel(scene.data, converted, options, warnings);
}

function travelExtractor(given: ThreeClipNotes["rootMotion"], warnings: string[]): IndexedClip["extractTravel"] {
  const flag = optional(oneOf([true, false]));
  const shape = onlyFields({ joint: optional(text), turn: flag, vertical: flag });
  const options = conform(shape, given === true ? {} : given, "bad-argument", "rootMotion");
  // The keys are the caller's own and in memory already, so the work on them needs no budget.
  return (clip) => withRootMotion(clip, clip.rest, options, () => {}, warnings);
}

function checkNotes(notes: Readonly<Record<string, ThreeClipNotes>>, names: readonly string[]) {
  for (const [name, note] of Object.entries(checkObject(notes, "The option clips"))) {
    checkOptionNames(note, `clips[${quote(name)}]`, ["markers", "defaults", "clientMay", "rootMotion"]);
    if (names.includes(name)) continue;
    throw new PlayheadError(
      "unknown-clip",
      `The option clips names no clip: ${quote(name)}.${suggestNames(name, names)}`,
    );
  }
  return new Map(Object.entries(notes));
}
