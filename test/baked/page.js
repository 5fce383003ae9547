// The page of browser.test.js. Its downloads are real, but its clock moves only when the test says so.
import { Replica } from "playhead";
import { clipLoader, loadBakedModel, loadCatalog } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";

/** One host for each of `plays`, by its key. `step` gives the x of each one's hips, or null when it has no layer. */
async function startScene(plays) {
  let now = 0;
  const { skeleton } = await loadModel("/skeleton.glb");
  const replica = new Replica({
    catalog: await loadCatalog("baked"),
    load: clipLoader("baked"),
    nowSeconds: () => now,
    lateFadeIn: 0,
  });
  const errors = [];
  replica.on("error", ({ code, message }) => errors.push({ code, message }));
  const shown = {};
  for (const [id, [clip, options]] of Object.entries(plays)) {
    const [host, pose] = [replica.spawn(id), new Pose(skeleton)];
    shown[id] = null;
    host.attach({
      key: pose.key,
      present(layers) {
        pose.present(layers);
        shown[id] = layers.length > 0 ? +pose.worldMatrix("hips")[12].toFixed(3) : null;
      },
    });
    host.play(clip, options);
  }
  window.step = (seconds) => {
    for (let frame = 0; frame < 10; frame++) {
      now += seconds / 10;
      replica.update();
    }
    return { shown, errors, metrics: replica.metrics() };
  };
}

Object.assign(window, { startScene, loadModel, loadBakedModel });
