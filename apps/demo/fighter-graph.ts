// One definition drives each page's character and the server's own, and tells the server what a page may ask.
import type { Point } from "playhead";
import { defineGraph } from "playhead/graph";

export interface FighterInput {
  /** As a point of the "move" blend space. */
  velocity: readonly number[];
  /** Where its head should point, in the model's space. Undefined leaves the head to the clips. */
  gaze: Point | undefined;
  /** Whether the blow that is being struck should lead to the next. */
  chains: boolean;
}

const ALIVE = { fate: [null] } as const;

/** Fades, masks and priorities are the clips' defaults: see server/arena-catalog.ts. */
export const fighterGraph = defineGraph<FighterInput>()({
  fate: {
    states: { die: { locked: true } },
    transitions: [
      { from: null, to: "die", on: "die", authorityOnly: true },
      { from: "die", to: null, on: "revive", fadeIn: 0.5, authorityOnly: true },
    ],
  },
  base: {
    start: "move",
    states: { move: { blend: (input) => input.velocity, inputFade: 0.1 } },
  },
  action: {
    states: { "combo-1": {}, "combo-2": {}, "combo-3": {}, attack: {}, roll: {} },
    transitions: [
      { from: null, to: "combo-1", on: "strike", while: ALIVE },
      { from: "combo-1", to: "combo-2", when: (input) => input.chains, during: "chain" },
      { from: "combo-2", to: "combo-3", when: (input) => input.chains, during: "chain" },
      { from: null, to: "attack", on: "smash", while: ALIVE },
      { from: null, to: "roll", on: "roll", while: ALIVE },
      { from: "*", to: null, on: "die", authorityOnly: true },
    ],
  },
  reaction: {
    states: { flinch: {} },
    transitions: [{ from: [null, "flinch"], to: "flinch", on: "hurt", authorityOnly: true }],
  },
  // The server starts a dance by itself, with a delay. A fighter only leaves it.
  emote: {
    states: { dance: {} },
    transitions: [
      { from: "dance", to: null, when: (input) => input.velocity.some(Boolean) },
      { from: "dance", to: null, when: () => true, while: { action: ["combo-1", "attack", "roll"] } },
    ],
  },
  gaze: {
    states: { look: { target: (input) => input.gaze ?? [0, 0, 1], inputFade: 0.1 } },
    transitions: [
      { from: null, to: "look", when: (input) => input.gaze !== undefined, while: ALIVE },
      { from: "look", to: null, when: (input) => input.gaze === undefined },
      { from: "look", to: null, on: "die", authorityOnly: true },
    ],
  },
});

export type FighterDriver = ReturnType<typeof fighterGraph.drive>;
