import { Catalog, type ClipInfo, Replica } from "playhead";
import { loadModel, type Model } from "playhead/gltf";
import type { Clip } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import type { Object3D } from "three";
import { makeOtherBody } from "../../humanoid/other-body.ts";
import { OTHER_RIGS } from "../../humanoid/other-rigs.ts";
import type { Setup } from "../../messages.ts";
import { type Character, createLoader } from "../common/character.ts";
import { offerToInspector } from "../common/dock.ts";
import { button, card, el, layOut, setText } from "../common/dom.ts";
import { now, runLoop } from "../common/loop.ts";
import { Stage } from "../common/stage.ts";
import { filePicker } from "./file-picker.ts";
import { Podium } from "./podium.ts";

const CLIPS = ["dance", "idle", "walk", "run", "wave", "attack", "die"];
/** Keeps the names of a visitor's clips apart from the demo's. */
const OWN_PREFIX = "yours/";

export async function show(main: HTMLElement, character: Character, { ownModel, humanoid }: Setup) {
  const bytes = await (await fetch("/humanoid.glb")).arrayBuffer();
  const [demoModel, { scene }] = [await loadModel(new Uint8Array(bytes)), await createLoader().parseAsync(bytes, "")];
  let ownClips: Model | undefined;
  const load = (info: ClipInfo) => ((info.name.startsWith(OWN_PREFIX) && ownClips) || demoModel).load(info);
  // It stands still between frames, so that all bodies start a clip at one instant.
  let frameTime = now();
  const catalog = new Catalog();
  const replica = new Replica<Clip>({ catalog, load, nowSeconds: () => frameTime });
  offerToInspector("Rigs", replica);

  const bodyOf = (root: Object3D) => ({ root, evaluator: threeEvaluator(root) });
  const own = new Podium(replica, "Yours", "Drop a .glb or .vrm on this page");
  const podiums = [
    new Podium(replica, "The source", "The demo's clips are for this rig", bodyOf(scene)),
    ...OTHER_RIGS.map((rig) => new Podium(replica, rig.title, rig.summary, bodyOf(makeOtherBody(rig)))),
    own,
  ];
  if (ownModel && humanoid) {
    const { root, body } = character.make();
    own.stand({ root, evaluator: threeEvaluator(body, { humanoid }) });
  }

  const status = Object.assign(el("p", "note", "It is read in this page, and sent nowhere."), { role: "status" });
  const tell = (text: string, tone = "quiet") => setText(status, text, tone);
  replica.on("error", ({ message }) => tell(message, "bad"));

  async function play(info: ClipInfo | undefined, chip: HTMLElement): Promise<void> {
    const clip = info && (await load(info));
    if (info) catalog.publish(info);
    for (const podium of podiums) podium.play(clip);
    for (const each of main.querySelectorAll(".chip")) each.classList.toggle("on", each === chip);
  }
  function chipFor(info: ClipInfo | undefined): HTMLElement {
    const chip = button(info?.name ?? "Rest pose", () => play(info, chip), "chip");
    return chip;
  }
  const demoChips = [...CLIPS.map((name) => demoModel.catalog.get(name)), undefined].map(chipFor);
  const chips = el("div", "chips", ...demoChips);

  async function open(file: File): Promise<void> {
    tell(`Reading ${file.name}…`);
    // three-vrm is large, and most visitors drop nothing.
    const { model, body } = await (await import("./own-file.ts")).openOwnFile(file, OWN_PREFIX);
    const roles = Object.keys(model.skeleton.humanoid ?? {}).length;
    const found = roles > 0 ? `is a humanoid with ${roles} roles` : "is no humanoid";
    tell(`${file.name} ${found}. Clips of its own: ${model.clips.length}.`);
    if (body) own.stand(body);
    if (model.clips.length === 0) return;
    ownClips = model;
    const ownChips = model.clips.map(chipFor);
    chips.replaceChildren(...demoChips, ...ownChips);
    (body && roles > 0 ? demoChips : ownChips)[0].click();
  }
  const picker = filePicker(open, (problem) => tell(problem, "bad"));

  const stage = new Stage(
    "rigs",
    podiums.map(({ view }) => view),
    podiums.map(({ element }) => element),
  );
  const lead = [
    "One clip on bodies with other names, units, axes, rest poses and proportions. None was set up for it.",
  ];
  layOut(main, "Any clip on any character", lead, stage.element, [
    card("Your own character or clips", picker, status),
    card("Clip", chips),
  ]);
  demoChips[0].click();
  runLoop(
    (elapsed) => {
      frameTime = now();
      replica.update();
      own.body?.update?.(elapsed);
    },
    () => stage.draw(),
  );
  return { podiums, own };
}
