import { readFileSync } from "node:fs";
import { loadModel } from "playhead/gltf";
import { modelFromThree, threeEvaluator } from "playhead/three";
import { Vector3 } from "three";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeOtherBody } from "../../apps/demo/humanoid/other-body.ts";
import { OTHER_RIGS } from "../../apps/demo/humanoid/other-rigs.ts";
import { layer } from "../pose/support.js";
import { hasChromium } from "../support/chromium.js";
import { scratch } from "../support/scratch.js";
import { generatedVrm } from "../vrm/generated-vrm.js";
import { eventually, jointGap, startDemo, useBrowser } from "./support.js";

const HUMANOID = new URL("../../dist/demo/humanoid.glb", import.meta.url).pathname;

test.each(OTHER_RIGS)("the body $title points its limbs as the demo's character does", async (rig) => {
  const [model, body] = [await loadModel(HUMANOID), makeOtherBody(rig)];
  const { humanoid } = modelFromThree(body, []).skeleton;
  const info = model.catalog.get("dance");
  const source = model.pose([layer(info, 0.6)]);
  threeEvaluator(body).present([layer(await model.load(info), 0.6)]);
  const places = [
    (role) => new Vector3().fromArray(source.worldMatrix(`@${role}`), 12),
    (role) => body.getObjectByName(humanoid[role]).getWorldPosition(new Vector3()),
  ];
  for (const [from, to] of [
    ["leftUpperArm", "leftLowerArm"],
    ["rightLowerArm", "rightHand"],
    ["leftUpperLeg", "leftFoot"],
  ]) {
    const [expected, actual] = places.map((placeOf) => placeOf(to).sub(placeOf(from)));
    expect(actual.angleTo(expected), from).toBeLessThan(0.15);
  }
});

describe.skipIf(!hasChromium)("in Chromium", { timeout: 120_000 }, () => {
  const open = useBrowser();
  async function serve(...models) {
    const demo = await startDemo({ models });
    onTestFinished(() => demo.close());
    return demo;
  }

  test("Rigs takes a visitor's character and clips, and says what is wrong with another file", async () => {
    const page = await open(await serve(), "/rigs", { draws: false });
    const verdicts = () => page.locator(".pane footer").allTextContents();
    const status = () => page.locator(".card [role=status]").textContent();
    const choose = (name, bytes) =>
      page
        .locator("input[type=file]")
        .setInputFiles({ name, mimeType: "model/gltf-binary", buffer: Buffer.from(bytes) });
    const retargeted = Array(5).fill("retargeted from another rig");
    await eventually(verdicts).toEqual(["as keyed", ...retargeted.slice(1), ""]);

    await choose("<b>me.vrm", await generatedVrm());
    await eventually(verdicts).toEqual(["as keyed", ...retargeted]);
    expect(await status()).toMatch(/^<b>me.vrm is a humanoid/);
    const hand = () => page.evaluate(() => demo.own.body.root.getObjectByName("upperarmr").quaternion.w);
    await eventually(hand).toBeLessThan(0.99);
    const times = await page.evaluate(() => demo.podiums.map(({ host }) => host.track("base").time));
    expect(new Set(times).size).toBe(1);

    await choose("notes.glb", "Not a model");
    await eventually(status).toMatch(/^notes.glb: .*glTF/);
    await choose("moves.glb", readFileSync(HUMANOID));
    await eventually(() => page.locator(".chip", { hasText: "yours/flinch" }).count()).toBe(1);
  });

  test("an avatar with no clips gets the demo's, under the mixer too", async () => {
    const path = scratch({ "avatar.vrm": await generatedVrm() });
    const page = await open(await serve(path("avatar.vrm")), "/", { draws: false });
    expect(await page.locator(".chip").allTextContents()).toContain("dance");
    // The mixer's pane is late, so the two meet only where a clip holds its last frame.
    await page.getByRole("button", { name: "die", exact: true }).dispatchEvent("click");
    await eventually(() => jointGap(page, "observer", "broadcast")).toBeLessThan(0.01);
  });
});
