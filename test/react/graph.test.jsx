// biome-ignore-all lint/correctness/noComponentHookFactories: each test defines its component once.
import { defineGraph } from "playhead/graph";
import { useGraph, useHost, useLocalHost } from "playhead/react";
import { act, Component } from "react";
import { expect, test, vi } from "vitest";
import { openScene } from "./scene.jsx";

const graph = defineGraph({
  base: {
    start: "idle",
    defaults: { loop: true },
    states: { idle: {}, dance: {}, wave: { loop: false, next: "idle" } },
    transitions: [
      { from: "idle", to: "dance", when: (input) => input.isHappy },
      { from: "dance", to: "wave", on: "greet" },
    ],
  },
});

test.each([
  ["an owned host", () => useHost("hero").host],
  ["a local host", () => useLocalHost().host],
])("useGraph drives %s with the latest input, and renders only when a state changes", async (_, useItsHost) => {
  const { room, replica, render, run } = await openScene();
  room.authority.spawn("hero", { owner: "ada" });
  const [played, bindings] = [[], []];
  replica.on("playAccepted", ({ playback }) => played.push(playback.clip.name));
  function Hero({ isHappy }) {
    bindings.push(useGraph(graph, useItsHost(), () => ({ isHappy })));
    return null;
  }
  await render(<Hero isHappy={false} />);
  await run(0.4);
  const { states, send } = bindings.at(-1);
  expect(states).toEqual({ base: "idle" });
  await render(<Hero isHappy />);
  await run(0.1);
  expect(bindings.at(-1)).toEqual({ states: { base: "dance" }, send });
  bindings.length = 0;
  await run(0.5);
  expect(bindings).toEqual([]);
  await act(async () => expect(send("greet")).toBe(true));
  await run(0.1);
  expect(bindings.at(-1).states).toEqual({ base: "wave" });
  expect(played).toEqual(["idle", "dance", "wave", "idle"]);
});

test("a graph that names no clip of the catalog reaches an error boundary, and the frames go on", async () => {
  const { room, replica, render, run } = await openScene();
  room.authority.spawn("hero", { owner: "ada" });
  const wrong = defineGraph({ base: { states: { danse: {} } } });
  const caught = [];
  class Boundary extends Component {
    state = { hasFailed: false };
    static getDerivedStateFromError = () => ({ hasFailed: true });
    componentDidCatch = (error) => caught.push(error.message);
    render = () => (this.state.hasFailed ? null : this.props.children);
  }
  function Hero() {
    useGraph(wrong, useHost("hero").host, () => undefined);
    return null;
  }
  await render(
    <Boundary>
      <Hero />
    </Boundary>,
  );
  const update = vi.spyOn(replica, "update");
  await run(0.2);
  expect(caught).toEqual([expect.stringMatching(/"danse".*"dance"/)]);
  expect(update).toHaveBeenCalledTimes(10);
});
