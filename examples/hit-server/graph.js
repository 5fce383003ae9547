import { defineGraph } from "playhead/graph";

// An attack begins only on the empty track, so a client cannot cut one short to strike again.
export const graph = defineGraph({
  base: { states: { attack: {} }, transitions: [{ from: null, to: "attack", on: "attack" }] },
});
