// The hooks on the oldest releases that they support: React 18, React Three Fiber 8 and three.js r163.
// biome-ignore-all lint/correctness/noComponentHookFactories: each test defines its component once.
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { installManifest } from "../../scripts/install-manifest.mjs";

const require = createRequire(join(installManifest("test/react/react-18"), "package.json"));
for (const name of ["react", "react/jsx-runtime", "react/jsx-dev-runtime", "@react-three/fiber", "three"]) {
  vi.doMock(name, () => require(name));
}
const { createElement: h, useEffect, version } = await import("react");
const { useHost, useHostIds, useLocalHost, usePlayback } = await import("playhead/react");
const { expectPosed, newCharacter, openScene } = await import("./scene.jsx");

test("hosts are listed and posed, and a model swapped inside a group takes over", async () => {
  expect(version).toMatch(/^18\./);
  const { room, render, run } = await openScene();
  const playback = room.authority.spawn("hero").play("dance", { loop: true });
  let state;
  function Character({ id, object }) {
    state = usePlayback(id)?.state;
    return h("group", { ref: useHost(id).ref }, h("primitive", { object }));
  }
  const Everyone = ({ object }) => useHostIds().map((id) => h(Character, { key: id, id, object }));
  for (const object of [newCharacter(), newCharacter()]) {
    await render(h(Everyone, { object }));
    await run(0.8);
    await expectPosed(object, playback);
  }
  expect(state).toBe("playing");
});

test("a local host survives StrictMode, and goes with its component", async () => {
  const { replica, render, run } = await openScene();
  const object = newCharacter();
  function Solo() {
    const { host, ref } = useLocalHost();
    useEffect(() => void host?.play("dance", { loop: true, restart: false }), [host]);
    return h("primitive", { ref, object });
  }
  await render(h(Solo));
  await run(0.8);
  const [host, ...others] = replica.hosts();
  expect(others).toEqual([]);
  await expectPosed(object, host.track("base"));
  await render(null);
  expect(replica.hosts()).toEqual([]);
});
