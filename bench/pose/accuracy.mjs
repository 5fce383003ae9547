import { threeEvaluator } from "playhead/three";
import { Object3D, Quaternion, Vector3 } from "three";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";
import { Clip } from "../../dist/pose/clip.js";

const degreesApart = (a, b) => (a.clone().normalize().angleTo(b.clone().normalize()) * 180) / Math.PI;

/** The largest error of any rotation in any clip of the model, against three.js's slerp. */
export async function errorOnModel({ model, gltf }) {
  const root = clone(gltf.scene);
  const evaluator = threeEvaluator(root);
  let worst = 0;
  for (const [index, info] of model.clips.entries()) {
    const content = await model.load(info);
    const tracks = gltf.animations[index].tracks
      .filter(({ name }) => name.endsWith(".quaternion"))
      .map((track) => ({ joint: root.getObjectByName(track.name.split(".")[0]), keys: track.createInterpolant() }))
      .filter(({ joint }) => joint);
    for (let time = 0; time <= info.duration; time += 0.0071) {
      evaluator.present([{ content, track: "base", time, weight: 1 }]);
      for (const { joint, keys } of tracks) {
        worst = Math.max(worst, degreesApart(joint.quaternion, new Quaternion().fromArray(keys.evaluate(time))));
      }
    }
  }
  return worst;
}

/** The largest error between two keys, or two layers, that are up to a half turn apart. */
export function errorAtAnyAngle() {
  const joint = Object.assign(new Object3D(), { name: "joint" });
  const evaluator = threeEvaluator(new Object3D().add(joint));
  const turn = (degrees) =>
    new Quaternion().setFromAxisAngle(new Vector3(1, 2, 3).normalize(), (degrees * Math.PI) / 180);
  let worst = 0;
  for (let degrees = 0.4; degrees < 180; degrees += 0.5) {
    const keys = { times: Float32Array.of(0, 1), values: Float32Array.of(0, 0, 0, 1, ...turn(degrees)) };
    const channel = { node: "joint", occurrence: 0, path: "rotation", interpolation: "LINEAR", ...keys };
    const content = new Clip({ name: "turn", duration: 1, channels: [channel] });
    const layer = (time, weight) => ({ content, track: "base", time, weight });
    for (let t = 0; t <= 1; t += 0.01) {
      for (const layers of [[layer(t, 1)], [layer(0, 1 - t), layer(1, t)]]) {
        evaluator.present(layers);
        worst = Math.max(worst, degreesApart(joint.quaternion, turn(degrees * t)));
      }
    }
  }
  return worst;
}
