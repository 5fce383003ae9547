// A crowd as a game drives it: each character's blend point moves on every frame, it starts its gait afresh with a
// crossfade once a second, and its footsteps are listened to.
import { Authority, Catalog, Replica } from "playhead";
import { Pose } from "playhead/pose";
import { AnimationMixer } from "three";
import { phase, readJoints, STEP, sceneOf } from "./crowd.mjs";

const [FRAMES_A_GAIT, FADE_FRAMES, FRAMES_A_TICK, FRAMES_ON_THE_LINE] = [60, 12, 3, 3];

const pointOf = (i, frame) => 0.5 + 0.45 * Math.sin(i + frame / 30);
const restarts = (i, frame) => (i + frame) % FRAMES_A_GAIT === 0;

/** The mixer has no blend spaces, so its actions are given their times and weights. Returns `{ frame }`. */
export function movingMixer({ gltf, blend }, { count }) {
  const { characters, prepare } = sceneOf(gltf, "headless", count);
  const clipSets = [0, 1].map(() => blend.map(({ index }) => gltf.animations[index].clone()));
  const [slow, fast] = clipSets[0].map(({ duration }) => duration);
  const crowd = characters.map((character, i) => {
    const mixer = new AnimationMixer(character);
    const gaits = clipSets.map((clips) => ({
      actions: clips.map((clip) => mixer.clipAction(clip).play()),
      cycles: phase(i),
    }));
    return { mixer, gaits, startedAt: -Infinity };
  });
  const move = (gait, point, weight) => {
    gait.cycles += STEP / (slow + (fast - slow) * point);
    for (const [part, action] of gait.actions.entries()) {
      action.time = (gait.cycles % 1) * action.getClip().duration;
      action.weight = weight * (part === 0 ? 1 - point : point);
    }
  };
  let frame = 0;
  return {
    frame() {
      frame++;
      crowd.forEach((each, i) => {
        if (restarts(i, frame)) [each.startedAt, each.gaits.reverse()[0].cycles] = [frame, phase(i)];
        const weight = Math.min(1, (frame - each.startedAt) / FADE_FRAMES);
        move(each.gaits[0], pointOf(i, frame), weight);
        move(each.gaits[1], pointOf(i, frame), 1 - weight);
        each.mixer.update(0);
      });
      prepare();
    },
  };
}

/** Returns `{ frame, serve }`. With `isNetworked` an authority steers, in `serve`, and `frame` is an observer's. */
export async function movingPlayhead({ model, blend }, { count, isNetworked }) {
  const withSteps = (clip) => ({
    ...clip,
    markers: [1, 3].map((n) => ({ name: "step", time: (n * clip.duration) / 4 })),
  });
  const catalog = new Catalog(blend.map(({ name }) => withSteps(model.catalog.get(name))));
  catalog.publishBlend({ name: "gait", points: blend.map(({ name }, at) => ({ clip: name, at: [at] })) });
  let frame = 0;
  const nowSeconds = () => frame * STEP;
  const replica = new Replica({ catalog, load: model.load, nowSeconds });
  const authority = isNetworked ? new Authority({ catalog, nowSeconds }) : undefined;
  await replica.preload(["gait"]);
  const hosts = Array.from({ length: count }, (_, i) => (authority ?? replica).spawn(`character${i}`));
  const poses = hosts.map(() => new Pose(model.skeleton));
  for (const [i, host] of hosts.entries()) (authority ? replica.host(host.id) : host).attach(poses[i]);
  let steps = 0;
  replica.on("marker", () => steps++);

  const gaits = [];
  const steer = () => {
    for (let i = 0; i < count; i++) {
      const point = [pointOf(i, frame)];
      if (gaits[i] && !restarts(i, frame)) gaits[i].setBlend(point);
      else gaits[i] = hosts[i].play("gait", { loop: true, from: phase(i), blend: point, fadeIn: FADE_FRAMES * STEP });
    }
  };
  const [up, down] = [delayLine(), delayLine()];
  const [peer, link] = authority ? [authority.accept("observer", down), replica.connect(up)] : [];
  const read = readJoints(model, poses);
  return {
    serve() {
      frame++;
      if (frame > 3 * FRAMES_A_GAIT && steps === 0) throw new Error("The crowd does not walk");
      if (!authority) return;
      up.deliver(peer);
      steer();
      if (frame % FRAMES_A_TICK === 0) authority.update();
    },
    frame() {
      if (authority) down.deliver(link);
      else steer();
      replica.update();
      read();
    },
  };
}

/** A channel whose packets arrive after some calls of `deliver`, one a frame. */
function delayLine() {
  const frames = Array.from({ length: FRAMES_ON_THE_LINE + 1 }, () => []);
  return {
    send: (packet) => frames.at(-1).push(packet),
    deliver(receiver) {
      for (const packet of frames.shift()) receiver.receive(packet);
      frames.push([]);
    },
  };
}
