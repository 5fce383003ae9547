import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { kernelInfo, Pose } from "playhead/pose";
import { expect, test, vi } from "vitest";
import { Allocator } from "../../src/pose/kernel/allocator.ts";
import { loadKernel } from "../../src/pose/kernel/kernel.ts";
import { chainOf, channel, clipOf, layer, turn } from "./support.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

const names = Array.from({ length: 40 }, (_, i) => `n${i}`);
const skeleton = chainOf(names, { translation: [1, 0, 0] });
const newClip = () => clipOf(...names.map((name) => channel(name, "rotation", [turn(0), turn(2)])));
const used = () => kernelInfo().usedBytes;

function posed(clip, on = skeleton) {
  const pose = new Pose(on);
  pose.present([layer(clip, 0)]);
  pose.present([layer(clip, 1)]);
  return pose;
}

const keptClip = newClip();
const kept = posed(keptClip);
const expected = kept.worldMatrix("n39").slice();

test("disposing gives all back, and both stay usable", () => {
  const before = used();
  const clip = newClip();
  const poses = Array.from({ length: 500 }, () => posed(clip));
  expect(used()).toBeGreaterThan(before + 500 * 40 * 64);
  expect(kept.worldMatrix("n39")).toEqual(expected);
  for (const disposable of [...poses, clip, clip, poses[0]]) disposable.dispose();
  expect(used()).toBe(before);
  expect(poses[0].worldMatrix("n39")[12]).toBe(40);
  poses[0].present([layer(clip, 1)]);
  expect(poses[0].worldMatrix("n39")).toEqual(expected);
  clip.dispose();
});

test("a pose that is presented once takes no kernel memory", () => {
  const before = used();
  for (let i = 0; i < 100; i++) new Pose(skeleton).present([layer(keptClip, 1)]);
  expect(used()).toBe(before);
});

test("dropped poses, clips and skeletons give theirs back once collected", async () => {
  const before = used();
  for (let i = 0; i < 50; i++) posed(newClip(), chainOf(names));
  for (let i = 0; i < 50; i++) posed(keptClip, chainOf(names));
  kept.present([layer(keptClip, 1)]);
  expect(used()).toBeGreaterThan(before);
  const afterCollecting = () => {
    collect();
    return used();
  };
  await expect.poll(afterCollecting, { timeout: 30_000 }).toBe(before);
});

test("when kernel memory cannot grow, posing goes on", () => {
  const grow = vi.spyOn(loadKernel().memory, "grow").mockImplementation(() => {
    throw new RangeError("out of memory");
  });
  const poses = [];
  while (grow.mock.calls.length < 3) poses.push(posed(keptClip));
  for (let i = 0; i < 5; i++) poses.push(posed(newClip()));
  for (const pose of poses.slice(-10)) expect(pose.worldMatrix("n39")[12]).toBeCloseTo(expected[12], 3);
  grow.mockRestore();
});

test("the allocator never overlaps ranges, and joins all that comes back", () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(1000)), { maxLength: 200, size: "max" });
  const property = fc.property(steps, (list) => {
    const allocator = new Allocator();
    const empty = allocator.top;
    const out = [];
    for (const [takes, n] of list) {
      if (takes) {
        const address = allocator.take(n);
        expect(out.some(([start, bytes]) => address <= start + bytes - 1 && start <= address + n - 1)).toBe(false);
        out.push([address, n]);
      } else if (out.length > 0) allocator.give(...out.splice(n % out.length, 1)[0]);
    }
    for (const range of out) allocator.give(...range);
    expect([allocator.used, allocator.top]).toEqual([0, empty]);
  });
  fc.assert(property, { seed: 5 });
});
