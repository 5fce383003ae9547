import { loadCatalog } from "playhead/baked";
import type { Clip, Humanoid } from "playhead/pose";
import { type ThreeEvaluator, threeEvaluator } from "playhead/three";
import { AnimationClip, type Object3D, QuaternionKeyframeTrack, VectorKeyframeTrack } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { loadClip } from "./client.ts";

const KEYS_PER_SECOND = 30;
const TRACKS = { position: VectorKeyframeTrack, quaternion: QuaternionKeyframeTrack, scale: VectorKeyframeTrack };

/**
 * three.js's mixer cannot play another rig's clips. So that the pages compare only what they are about, this gives it
 * those of the named clips that Playhead had to retarget or convert, as Playhead plays them.
 */
export async function retargetForMixer(scene: Object3D, names: readonly string[], humanoid: Humanoid | undefined) {
  const catalog = await loadCatalog("/baked/");
  const body = clone(scene);
  const evaluator = threeEvaluator(body, { humanoid });
  const clips = await Promise.all(names.flatMap((name) => catalog.get(name) ?? []).map((info) => loadClip(info)));
  return clips.filter((clip) => evaluator.describe(clip)).map((clip) => record(clip, body, evaluator));
}

function record(content: Clip, body: Object3D, evaluator: ThreeEvaluator): AnimationClip {
  const steps = Math.max(1, Math.round(content.duration * KEYS_PER_SECOND));
  const times = Array.from({ length: steps + 1 }, (_, step) => (step / steps) * content.duration);
  const objects: Object3D[] = [];
  body.traverse((object) => object !== body && object.name && objects.push(object));
  evaluator.present([]);
  const channels = objects.flatMap((object) =>
    (["position", "quaternion", "scale"] as const).map((property) => {
      const rest: number[] = object[property].toArray();
      return { object, property, rest, values: [] as number[] };
    }),
  );
  for (const time of times) {
    evaluator.present([{ content, track: "base", time, weight: 1 }]);
    for (const { object, property, values } of channels) values.push(...object[property].toArray());
  }
  const tracks = channels
    .filter(({ rest, values }) => values.some((value, i) => Math.abs(value - rest[i % rest.length]) > 1e-5))
    .map(({ object, property, values }) => new TRACKS[property](`${object.name}.${property}`, times, values));
  return new AnimationClip(content.name, content.duration, tracks);
}
