import { Catalog } from "playhead";

// The times of markers and of travel are fractions of the duration here, so that each version has them elsewhere.
const CLIPS = {
  idle: { duration: 3 },
  walk: {
    duration: 1.2,
    markers: [
      { name: "left", time: 0.25 },
      { name: "right", time: 0.75 },
    ],
    travel: [
      [0, 0, 0, 0, 0],
      [1, 0, 0, 1.5, 0],
    ],
  },
  run: {
    duration: 0.7,
    markers: [
      { name: "left", time: 0.4 },
      { name: "stride", time: 0.5, duration: 0.2 },
    ],
    travel: [
      [0, 0, 0, 0, 0],
      [0.4, 0.1, 0.2, 1, 0],
      [1, 0, 0, 3, 0],
    ],
  },
  wave: { duration: 1, markers: [{ name: "whoosh", time: 0.02 }], defaults: { fadeIn: 0.1, fadeOut: 0.2 } },
  die: { duration: 2, defaults: { hold: true, lateBind: "replayOnce" } },
  pose: { duration: 0, markers: [{ name: "struck", time: 0 }] },
  roll: {
    duration: 0.9,
    markers: [
      { name: "dodging", time: 0, duration: 0.6 },
      { name: "recovering", time: 0.5, duration: 0.5 },
    ],
    travel: [
      [0, 0, 0, 0, 0],
      [0.6, 0.5, 0, 2, 0.4],
      [1, 1, 0, 2.2, 1.2],
    ],
  },
  pulse: {
    duration: 0.5,
    markers: [
      { name: "ignite", time: 0, kind: "gameplay" },
      { name: "burn", time: 0.5, kind: "gameplay" },
      { name: "spark", time: 0.7, kind: "claim" },
    ],
    clientMay: ["speed", "seek", "loop", "pause", "overlap"],
  },
  attack: {
    duration: 1,
    markers: [
      { name: "swing", time: 0.1 },
      { name: "hit", time: 0.3, kind: "gameplay", data: { damage: 7 } },
      { name: "strike", time: 0.5, kind: "claim" },
    ],
  },
  saw: {
    duration: 0.4,
    markers: [{ name: "cut", time: 0.3, kind: "gameplay" }],
    defaults: { pingPong: true, loop: 3 },
    clientMay: ["speed", "loop"],
  },
  combo: {
    duration: 0.8,
    markers: [
      { name: "jab", time: 0.1, kind: "gameplay" },
      { name: "chain", time: 0.4, duration: 0.4, kind: "claim" },
    ],
  },
};

const BLENDS = {
  move: { points: { idle: [0], walk: [1], run: [2] } },
  strafe: { points: { idle: [0, 0], walk: [0, 1], run: [1, 0], roll: [-1, -1] } },
  jog: { points: { walk: [0], run: [1] }, sync: "left" },
};

const CONTROLS = {
  look: { aim: { joints: ["@chest", "@head"], limit: 1 }, defaults: { target: [0, 1.5, 5] } },
  grab: { reach: { joint: "@rightHand", relative: true } },
  blink: { morph: "blink" },
};

export const CLIP_NAMES = Object.keys(CLIPS);
export const BLEND_NAMES = Object.keys(BLENDS);
export const CONTROL_NAMES = Object.keys(CONTROLS);

export const hasTarget = ({ control }) => control !== undefined && !("morph" in control);
export const travels = ({ travel, points }) => Boolean(travel ?? points?.some(({ clip }) => CLIPS[clip]?.travel));
export const isGuarded = (clip) => clip.markers?.some(({ kind }) => kind === "gameplay" || kind === "claim") ?? false;
export const pinOf = (clip) => `${clip.name}@${clip.version}`;

/** Publishes the next version of a clip, or pins a blend space to the current versions of its clips. */
export function publishNext(catalog, name) {
  if (name in BLENDS) {
    const points = Object.entries(BLENDS[name].points).map(([clip, at]) => ({ clip, at }));
    return catalog.publishBlend({ ...BLENDS[name], name, points });
  }
  const version = Number(catalog.get(name)?.version ?? 0) + 1;
  const duration = CLIPS[name].duration * (1 + ((version - 1) % 4) / 8);
  const markers = CLIPS[name].markers?.map((marker) => ({
    ...marker,
    time: marker.time * duration,
    duration: marker.duration && marker.duration * duration,
  }));
  const travel = CLIPS[name].travel?.map(([time, ...motion]) => [time * duration, ...motion]);
  catalog.publish({ ...CLIPS[name], name, version: String(version), duration, markers, travel });
}

export function makeCatalog() {
  const catalog = new Catalog();
  for (const name of [...CLIP_NAMES, ...BLEND_NAMES]) publishNext(catalog, name);
  for (const [name, control] of Object.entries(CONTROLS)) catalog.publishControl({ name, ...control });
  return catalog;
}
