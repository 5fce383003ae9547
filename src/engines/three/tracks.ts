// Turns three.js's keyframe tracks into channels.
import {
  Euler,
  type Interpolant,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  type Mesh,
  type Object3D,
  PropertyBinding,
  Quaternion,
  type SkinnedMesh,
} from "three";
import type { IndexedChannel } from "../../files/assemble-model.ts";
import { portable } from "../../gltf/edits/keys.ts";
import type { SceneNodes } from "./scene-nodes.ts";

const PATHS: Record<string, IndexedChannel["path"] | undefined> = {
  position: "translation",
  quaternion: "rotation",
  rotation: "rotation",
  scale: "scale",
  morphTargetInfluences: "weights",
};
const AXES = ["x", "y", "z", "w"];
/** For curves that glTF has no word for. */
const SAMPLES_PER_SECOND = 60;
const MOST_SAMPLES = 2 ** 16;

/** three.js's types leave out the method that its mixer calls. */
type Track = KeyframeTrack & { createInterpolant(): Interpolant };

/** The tracks that make up one channel. One with a `component` gives a single number of each value. */
interface Group extends Pick<IndexedChannel, "node" | "path" | "morph"> {
  readonly isEuler: boolean;
  readonly tracks: { track: Track; component: number | undefined }[];
}

/** `ignored` names the tracks that move no node's transform or morph weights. */
export function readTracks(
  tracks: readonly KeyframeTrack[],
  scene: SceneNodes,
): { channels: IndexedChannel[]; ignored: string[] } {
  const nodes = new Map<unknown, number>(scene.objects.map((object, node) => [object, node]));
  const morphNodes = new Map<unknown, number>(scene.morphed.flatMap((all, node) => all.map((mesh) => [mesh, node])));
  const groups = new Map<string, Group>();
  const ignored: string[] = [];
  for (const track of tracks as readonly Track[]) {
    const { object, propertyName = "", propertyIndex } = findTarget(track, scene.objects[0]);
    const path = Object.hasOwn(PATHS, propertyName) ? PATHS[propertyName] : undefined;
    const node = (path === "weights" ? morphNodes : nodes).get(object);
    const index = node === undefined ? undefined : indexOf(propertyIndex, path === "weights" ? object : undefined);
    if (!path || node === undefined || index === -1) {
      ignored.push(track.name);
      continue;
    }
    const [morph, component] = path === "weights" ? [index, undefined] : [undefined, index];
    const key = `${node} ${propertyName} ${morph}`;
    const group = groups.get(key) ?? { node, path, morph, isEuler: propertyName === "rotation", tracks: [] };
    // GLTFLoader repeats a weights track for each primitive of a mesh.
    if (!group.tracks.some((each) => each.component === component)) group.tracks.push({ track, component });
    groups.set(key, group);
  }
  return { channels: Array.from(groups.values(), (group) => toChannel(group, scene)), ignored };
}

function findTarget({ name }: KeyframeTrack, root: Object3D) {
  let parsed: ReturnType<typeof PropertyBinding.parseTrackName>;
  try {
    parsed = PropertyBinding.parseTrackName(name);
  } catch {
    return {};
  }
  const { nodeName, objectName, objectIndex, propertyName, propertyIndex } = parsed;
  let object = PropertyBinding.findNode(root, nodeName) as Object3D | null | undefined;
  if (objectName === "bones") {
    const bones = (object as SkinnedMesh | null)?.skeleton?.bones ?? object?.getObjectsByProperty("isBone", true) ?? [];
    object = bones.find((bone) => bone.name === objectIndex) ?? bones[Number(objectIndex)];
  } else if (objectName) object = undefined;
  return { object, propertyName, propertyIndex };
}

/** The index of an axis, or of one of the mesh's morph targets. -1 if there is no such thing. */
function indexOf(name: string | undefined, mesh: Object3D | null | undefined): number | undefined {
  if (name === undefined) return undefined;
  if (!mesh) return AXES.indexOf(name);
  const { morphTargetDictionary = {}, morphTargetInfluences = [] } = mesh as Mesh;
  const index = Object.hasOwn(morphTargetDictionary, name) ? morphTargetDictionary[name] : Number(name);
  return index in morphTargetInfluences ? index : -1;
}

function toChannel(group: Group, scene: SceneNodes): IndexedChannel {
  const { node, path, morph, tracks, isEuler } = group;
  const target = { node, path, ...(morph !== undefined && { morph }) };
  const kinds = new Set(tracks.map(({ track }) => interpolationOf(track)));
  const [kind] = kinds.size === 1 ? kinds : [undefined];
  const [{ track, component }] = tracks;
  if (kind && !isEuler && tracks.length === 1 && component === undefined) {
    const [times, values] = [track.times, track.values].map((numbers) => Float32Array.from(numbers));
    return { ...target, interpolation: kind, times, values };
  }
  const isExactAtKeys = kind === "STEP" || (kind === "LINEAR" && !isEuler);
  const times = sampleTimes(group, isExactAtKeys);
  return { ...target, interpolation: kind === "STEP" ? kind : "LINEAR", times, values: sample(group, times, scene) };
}

function interpolationOf(track: Track): IndexedChannel["interpolation"] | undefined {
  // GLTFLoader keeps a spline's keys as the file has them, and marks the track so.
  if ("isInterpolantFactoryMethodGLTFCubicSpline" in track.createInterpolant) return "CUBICSPLINE";
  const mode = track.getInterpolation();
  return mode === InterpolateDiscrete ? "STEP" : mode === InterpolateLinear ? "LINEAR" : undefined;
}

/** Every track's keys, and regular samples between them unless the keys say all. */
function sampleTimes({ tracks }: Group, isExactAtKeys: boolean): Float32Array {
  const keys = Float32Array.from(new Set(tracks.flatMap(({ track }) => Array.from(track.times)))).sort();
  const span = keys[keys.length - 1] - keys[0];
  const length = isExactAtKeys ? 0 : Math.min(Math.ceil(span * SAMPLES_PER_SECOND), MOST_SAMPLES);
  const between = Array.from({ length }, (_, i) => Math.fround(keys[0] + (span * i) / length));
  return Float32Array.from(new Set([...keys, ...between])).sort();
}

/** Components that no track gives are at rest. */
function sample({ node, path, morph, isEuler, tracks }: Group, times: Float32Array, scene: SceneNodes): Float32Array {
  const rest = scene.data.nodes[node][path];
  const { order } = scene.objects[node].rotation;
  const restAngles = () =>
    new Euler()
      .setFromQuaternion(new Quaternion(...rest), order)
      .toArray()
      .slice(0, 3);
  const value = (isEuler ? restAngles() : morph === undefined ? [...rest] : [rest[morph]]) as number[];
  const curves = tracks.map(({ track, component = 0 }) => ({ curve: track.createInterpolant(), component }));
  const values = Array.from(times).flatMap((time) => {
    for (const { curve, component } of curves) {
      const sampled: number[] = Array.from(curve.evaluate(time));
      value.splice(component, sampled.length, ...sampled);
    }
    if (!isEuler) return [...value];
    const turn = new Quaternion().setFromEuler(new Euler(value[0], value[1], value[2], order));
    return turn.toArray().map((component) => portable(component, 6));
  });
  return Float32Array.from(values);
}
