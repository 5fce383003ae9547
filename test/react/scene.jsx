// A React Three Fiber root with no WebGL, on a client of a test room.
import { readFileSync } from "node:fs";
import { advance, createRoot, extend } from "@react-three/fiber";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { PlayheadProvider } from "playhead/react";
import { TestRoom } from "playhead/testing";
import { act, StrictMode } from "react";
import { Group, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { expect, onTestFinished, vi } from "vitest";

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
extend({ Group });

const bytes = new Uint8Array(readFileSync(new URL("../../dist/demo/humanoid.glb", import.meta.url)));
export const model = await loadModel(bytes);
const gltf = await new GLTFLoader().parseAsync(bytes.buffer, "");
export const newCharacter = () => clone(gltf.scene);

export async function openScene({ frameloop = "never" } = {}) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  let waiting = [];
  vi.stubGlobal("requestAnimationFrame", (callback) => waiting.push(callback));
  vi.stubGlobal("cancelAnimationFrame", () => waiting.pop());
  const room = new TestRoom({ catalog: model.catalog });
  const client = room.join("ada", { content: model.load, network: { delay: 0.03 } });
  await room.advance(1);
  // From here on only the provider updates the replica.
  client.frozen = true;
  const gl = { render: vi.fn(), setSize() {}, setPixelRatio() {} };
  const root = createRoot({});
  await root.configure({ gl, frameloop, dpr: 1, size: { width: 1, height: 1, top: 0, left: 0 } });

  const render = (children, replica = client.replica, props = {}) =>
    act(async () => {
      root.render(
        <StrictMode>
          {replica && (
            <PlayheadProvider replica={replica} {...props}>
              {children}
            </PlayheadProvider>
          )}
        </StrictMode>,
      );
    });
  // React runs effects twice only for what mounts under a StrictMode that is already there.
  await render(null, null);
  onTestFinished(async () => {
    await render(null, null);
    await act(async () => root.unmount());
    for (const callback of waiting.splice(0)) callback(0);
    vi.useRealTimers();
  });

  async function run(seconds, { frames = true } = {}) {
    for (let step = 0; step < Math.round(seconds * 50); step++) {
      await act(async () => {
        await room.advance(0.02);
        vi.advanceTimersByTime(20);
        if (frames && frameloop === "never") advance(room.time.now);
        const due = waiting;
        waiting = [];
        for (const callback of due) callback(room.time.now * 1000);
      });
    }
  }
  return { room, replica: client.replica, client, gl, render, run };
}

/** The character's hand is where a headless pose of the playback has it. */
export async function expectPosed(character, playback) {
  const pose = new Pose(model.skeleton);
  const handAtRest = new Vector3().fromArray(pose.worldMatrix("hand.r"), 12);
  pose.present([{ content: await model.load(playback.clip), track: "base", time: playback.time, weight: 1 }]);
  const expected = new Vector3().fromArray(pose.worldMatrix("hand.r"), 12);
  expect(expected.distanceTo(handAtRest)).toBeGreaterThan(0.05);
  character.updateMatrixWorld();
  expect(
    new Vector3().setFromMatrixPosition(character.getObjectByName("handr").matrixWorld).distanceTo(expected),
  ).toBeLessThan(0.01);
}
