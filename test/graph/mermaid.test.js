import { defineGraph } from "playhead/graph";
import { expect, test } from "vitest";

test("a graph prints itself with a box for each track", () => {
  const isMoving = (input) => input.speed > 0;
  const graph = defineGraph({
    base: {
      start: "idle",
      states: { idle: {}, Run_A: { next: "idle" } },
      transitions: [{ from: "idle", to: "Run_A", when: isMoving, during: "step", while: { arms: [null, "wave"] } }],
    },
    arms: { states: { wave: {} }, transitions: [{ from: "*", to: null, on: "die", authorityOnly: true }] },
  });
  expect(graph.toMermaid()).toBe(`stateDiagram-v2
  state "base" as t0 {
    state "idle" as t0s0
    state "Run_A" as t0s1
    [*] --> t0s0
    t0s1 --> t0s0: next
    t0s0 --> t0s1: when isMoving, during step, while arms is (empty) or wave
  }
  state "arms" as t1 {
    state "wave" as t1s0
    state "(any)" as t1s1
    state "(empty)" as t1s2
    t1s1 --> t1s2: on die, authority only
  }
`);
});

test("names stay text", () => {
  const name = '"}\n<b>`x`</b>; %%{init}%% direction LR --> _y_';
  const transitions = [{ from: name, to: name, on: name, during: name, while: { [name]: [name] } }];
  const text = defineGraph({ [name]: { states: { [name]: {} }, transitions } }).toMermaid();
  const label = /state "(.*)" as t0s0/.exec(text)[1];
  expect(label).toMatch(/^([a-zA-Z]|#\d+;)+$/);
  expect(label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toBe(name);
  expect(text.replaceAll(label, "N").split("\n")[3]).toBe("    t0s0 --> t0s0: on N, during N, while N is N");
});
