import { expect, onTestFinished, test, vi } from "vitest";
import { withProgress } from "../../src/cli/progress.ts";
import { makeGlb } from "../gltf/make-gltf.js";
import { exercise, fileOf, makeBody } from "../pose/humanoids.js";
import { RIG_NAMES } from "../pose/rig-names.js";
import { scratch } from "../support/scratch.js";
import { playhead } from "./run.js";

const hero = makeGlb({
  nodes: [
    { name: "hips", children: [1] },
    { name: "hand.r", translation: [0, 1, 0] },
  ],
  clips: [{ name: "wave", extras: { markers: [{ name: "hit", time: 0.75, kind: "claim" }] } }, { name: "wave" }],
});
const inFolder = (files, ...args) => playhead(scratch({ "hero.glb": hero, ...files })(), ...args);

test("inspect lists clips, versions, markers, joints and warnings", async () => {
  const { code, stdout } = await inFolder({}, "inspect", "hero.glb", "--json");
  const report = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(report).toMatchObject({
    clips: [
      { name: "wave", duration: 1, markers: [{ name: "hit" }] },
      { name: "wave_2", markers: [] },
    ],
    joints: [
      { name: "hips", parent: null },
      { name: "hand.r", parent: 0 },
    ],
    warnings: [expect.stringContaining("wave_2")],
  });
  const text = (await inFolder({}, "inspect", "hero.glb")).stdout;
  expect(text).toMatch(new RegExp(`wave +1.000 s +${report.clips[0].version} +hit at 0.750 s \\(claim\\)`));
  expect(text).toContain("  hips\n    hand.r\n");
  expect(text).toContain(report.warnings[0]);
});

test("inspect shows travel and controls, and points out travel that is not marked", async () => {
  const markers = { clips: { wave: { rootMotion: true } }, controls: { look: { aim: { joints: ["hips"] } } } };
  const { stdout } = await inFolder({ "m.json": JSON.stringify(markers) }, "inspect", "hero.glb", "-m", "m.json");
  expect(stdout).toMatch(/ travels \[2, 0, 0\]\n +wave_2/);
  expect(stdout).toMatch(/wave_2 .* travels \[2, 0, 0\], but is not marked with "rootMotion"/);
  expect(stdout).toMatch(/1 control\n +look +aim .*"hips"/);
});

test("inspect shows roles, and how the clips of each file fit the first", async () => {
  const [vroid, smpl] = [RIG_NAMES.VRoid, RIG_NAMES.SMPL].map((names) => makeBody(names));
  const files = { "a.vrm": fileOf(vroid, exercise(vroid)), "b.glb": fileOf(smpl, exercise(smpl)), "c.glb": makeGlb() };
  const report = JSON.parse((await inFolder(files, "inspect", ...Object.keys(files), "--json")).stdout);
  expect(report.clips.map(({ fit }) => fit)).toEqual(["keyed", "retargeted", "incompatible"]);
  expect(report.humanoid).toEqual(vroid.names);
  const { stdout } = await inFolder(files, "inspect", ...Object.keys(files));
  expect(stdout).toMatch(/plays as keyed\n.*is retargeted\n.*does not fit\n/s);
  expect(stdout).toContain("J_Bip_L_Hand  @leftHand\n");
});

test("pose prints a joint's transform at a time or at a marker", async () => {
  const pose = (...args) => inFolder({}, "pose", "hero.glb", "--clip", "wave", ...args);
  expect(JSON.parse((await pose("--joint", "hand.r", "--time", "0.5", "--json")).stdout)).toMatchObject({
    translation: [1, 1, 0],
    rotation: [0, 0, 0, 1],
    scale: [1, 1, 1],
  });
  expect((await pose("--joint", "1", "--at", "hit")).stdout).toMatch(/translation +1.5000 +1.0000 +0.0000/);
});

test.each([
  [["inspect", "folder"], /"folder" is a folder/],
  [["inspect", "gone.glb"], /"gone.glb" does not exist/],
  [["inspect", "empty.glb"], /"empty.glb" is empty/],
  [["inspect", "hero.glb", "-m", "hero.glb"], /"hero.glb" is a glTF model/],
  [["bake", "hero.fbx", "-o", "out"], /"hero.fbx" is an FBX file. Convert/],
  [["bake", "hero.glb", "-o", "empty.glb"], /empty.glb.*a file is where a folder must be/],
  [["bake", "hero.glb", "-o", "out", "--names", "folder/b.ts"], /"folder.b.ts" cannot be written: it is a folder/],
  [["pose", "hero.glb", "-c", "wav", "-j", "hips"], /Nearest: "wave"/],
  [["pose", "hero.glb", "-c", "wave", "-j", "hand"], /"hand.r"/],
  [["pose", "hero.glb", "-c", "wave", "-j", "hips", "-t", "12"], /past the end/],
])("%j is refused in one line", async (args, cause) => {
  const { code, stdout, stderr } = await inFolder(
    { "folder/b.ts/a": "", "empty.glb": "", "hero.fbx": "Kaydara FBX Binary" },
    ...args,
  );
  // On a slow machine, progress may come first.
  expect(stderr.replace(/^(Reading|Hashing).*\n/gm, "")).toMatch(/^playhead: [^\n]+\n$/);
  expect(stderr).toMatch(cause);
  expect([code, stdout]).toEqual([1, ""]);
});

test("with --json a refusal is JSON too", async () => {
  const { code, stdout } = await inFolder({}, "inspect", "gone.glb", "--json");
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, "unreadable-file"]);
});

test("help has examples and exits with 0, and a wrong command line exits with 2", async () => {
  for (const command of [[], ["inspect"], ["bake"], ["pose"]]) {
    expect(await inFolder({}, ...command, "--help")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Examples:"),
    });
  }
  expect(await inFolder({}, "insepct")).toMatchObject({ code: 2, stderr: expect.stringContaining("inspect") });
  expect(await inFolder({}, "bake", "hero.glb")).toMatchObject({ code: 2, stderr: expect.stringContaining("--out") });
  for (const bytes of ["0", "1.5", "10MB"]) {
    const run = await inFolder({}, "inspect", "hero.glb", "--max-bytes", bytes);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("whole number of bytes") });
  }
});

test("names from a model stay text in the terminal", async () => {
  const name = "\x1b[2J\u009b\u202e\nx";
  const files = {
    "odd.glb": makeGlb({ nodes: [{ name }], clips: [{ name, extras: { markers: [{ name, time: 0 }] } }] }),
  };
  const [text, json] = [
    await inFolder(files, "inspect", "odd.glb"),
    await inFolder(files, "inspect", "odd.glb", "--json"),
  ];
  expect((text.stdout + json.stdout).replaceAll("\n", "")).toMatch(/^[ -~]+$/);
  expect(text.stdout).not.toContain("\nx");
  expect(JSON.parse(json.stdout).clips[0].name).toBe(name);
});

test("progress is silent for quick work, and shown while slow work waits", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const written = [];
  const work = (ms) => async (progress) => {
    progress("Writing", 1, 3);
    vi.advanceTimersByTime(ms);
  };
  await withProgress(work(100), { write: (text) => written.push(text) });
  expect(written).toEqual([]);
  await withProgress(work(5000), { write: (text) => written.push(text) });
  expect(written).toEqual(["Writing: 1 of 3\n", "Writing: 1 of 3\n"]);
});
