// A hero who uses all that a graph has. The graph's own tests share it.
import { Catalog } from "playhead";

const clip = (name, duration, more) => ({ name, version: "1", duration, ...more });
const STEP = { markers: [{ name: "step", time: 0.1, duration: 0.3 }] };
const SWING = {
  markers: [
    { name: "hit", time: 0.3, kind: "gameplay" },
    { name: "strike", time: 0.35, kind: "claim" },
    { name: "chain", time: 0.45, duration: 0.25 },
  ],
};
const LENGTHS = { jump: 0.4, fall: 1, land: 0.05, recover: 0.3, vault: 0.5, die: 1, flinch: 0.5, taunt: 2 };
const FACES = { draw: 0.3, lift: 0, carry: 1, blink: 0.2, stare: 0.7 };

export function heroCatalog() {
  const catalog = new Catalog([
    ...Object.entries({ ...LENGTHS, ...FACES }).map(([name, length]) => clip(name, length)),
    ...["slash1", "slash2", "slash3"].map((name) => clip(name, 1, SWING)),
    clip("idle", 1.2, STEP),
    clip("run", 0.8, STEP),
    clip("cast", 1, { markers: [{ name: "launch", time: 0.8, kind: "claim" }] }),
    clip("roll", 0.8, {
      markers: [{ name: "dodge", time: 0, duration: 0.5 }],
      travel: [
        [0, 0, 0, 0, 0],
        [0.8, 0, 0, 2, 0],
      ],
    }),
  ]);
  catalog.publishBlend({ name: "move", points: ["idle", "run"].map((name, i) => ({ clip: name, at: [4 * i] })) });
  catalog.publishControl({ name: "look", aim: { joints: ["@head"] } });
  return catalog;
}

export const STANDING = { speed: 0, grounded: true, mana: true, gaze: 0 };
export const BUTTONS = [
  "attack",
  "attack",
  "attack",
  "attack",
  "jump",
  "roll",
  "roll",
  "vault",
  "cast",
  "sheathe",
  "use",
];

export const heroTracks = () => ({
  base: {
    start: "move",
    defaults: { fadeIn: 0.1 },
    states: {
      move: { loop: true, blend: (input) => [input.speed], inputFade: 0.1 },
      jump: { fadeIn: 0.05, next: "fall" },
      fall: { loop: true },
      land: { next: "move" },
      roll: { next: "recover" },
      recover: { next: "move" },
      vault: { next: "land" },
      cast: { next: "move" },
      die: { hold: true, locked: true },
    },
    transitions: [
      { from: "move", to: "jump", on: "jump" },
      { from: "move", to: "fall", when: (input) => !input.grounded, fadeIn: 0.4 },
      { from: "fall", to: "land", when: (input) => input.grounded },
      { from: ["move", "land"], to: "roll", on: "roll", while: { arms: [null] } },
      { from: "move", to: "vault", on: "vault", during: "step" },
      { from: "move", to: "cast", on: "cast", when: (input) => input.mana },
      { from: "*", to: "die", on: "die", authorityOnly: true },
      { from: "die", to: "land", on: "respawn", authorityOnly: true },
    ],
  },
  arms: {
    defaults: { priority: 1, mask: { include: ["@spine"] }, fadeIn: 0.1, fadeOut: 0.1 },
    states: { slash1: {}, slash2: {}, slash3: {}, flinch: { locked: true } },
    transitions: [
      { from: null, to: "slash1", on: "attack", while: { base: ["move", "jump", "fall", "cast"] } },
      { from: "slash1", to: "slash2", on: "attack", during: "chain" },
      { from: "slash2", to: "slash3", on: "attack", during: "chain" },
      { from: ["slash1", "slash2"], to: null, on: "sheathe", fadeIn: 0.2 },
      { from: "*", to: "flinch", on: "hurt", authorityOnly: true },
      { from: "*", to: null, on: "die", authorityOnly: true },
    ],
  },
  item: {
    states: { draw: { next: "lift" }, lift: { next: "carry" }, carry: { loop: true, fadeOut: 0.3 } },
    transitions: [
      { from: null, to: "draw", on: "use" },
      { from: "*", to: null, on: "use" },
    ],
  },
  face: { start: "stare", states: { stare: { next: "blink" }, blink: { next: "stare" } } },
  eyes: {
    start: "look",
    startWhile: { base: ["move", "jump", "fall"] },
    states: { look: { target: (input) => [input.gaze, 1.5, 2] } },
    transitions: [
      { from: "look", to: null, on: "roll", while: { base: ["roll"] } },
      { from: "*", to: null, on: "die", authorityOnly: true },
    ],
  },
});
