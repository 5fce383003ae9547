import { loadCatalog } from "playhead/baked";
import type { Setup } from "../../messages.ts";
import type { Character } from "../common/character.ts";
import { button, card, el, layOut, setText, slider } from "../common/dom.ts";
import { now } from "../common/loop.ts";
import { disc, Stage, View } from "../common/stage.ts";
import { Crowd, crowdRadius, mixerEngine, playheadEngine } from "./engines.ts";

export async function show(main: HTMLElement, character: Character, { cast }: Setup) {
  const catalog = await loadCatalog("/baked/");
  const clips = [cast.dance, cast.run, cast.wave, cast.walk, cast.attack];
  const engines = {
    "three.js mixer": mixerEngine(character),
    "Playhead, bones": await playheadEngine(catalog, clips, false),
    "Playhead, direct": await playheadEngine(catalog, clips, true),
  };
  const rows = Object.entries(engines).map(([name, engine], i) => {
    const [reading, bar] = [el("output"), el("i")];
    const element = button(name, () => choose(i), i === 0 ? "engine rival" : "engine");
    element.append(reading, el("span", "bar", bar));
    return { name, crowd: new Crowd(engine, character, clips), element, reading, bar };
  });

  const view = new View();
  const floor = disc(1, "#252e55");
  view.scene.add(floor);
  view.leastAspect = 1.3;
  // Each crowd updates its own matrices, inside the timed part.
  view.scene.updateMatrixWorld();
  view.scene.matrixWorldAutoUpdate = false;
  const stage = new Stage("single", [view], [el("section", "pane", view.element)]);
  let count = stage.isSoftware ? 50 : 500;
  let chosen = rows[0];

  function choose(index: number): void {
    chosen.crowd.root.removeFromParent();
    chosen = rows[index];
    view.scene.add(chosen.crowd.root);
    for (const row of rows) row.element.ariaPressed = String(row === chosen);
  }

  function resize(): void {
    for (const { crowd } of rows) crowd.resize(count);
    const radius = crowdRadius(count);
    floor.scale.setScalar(radius + 0.5);
    floor.updateMatrixWorld();
    view.camera.position.set(0, 1.25 * radius + 1, 2.6 * radius + 2);
    view.camera.lookAt(0, 0, 0.12 * radius);
  }

  function showCosts(): void {
    const [mixerCost = 0, ...others] = rows.map(({ crowd }) => crowd.cost ?? 0);
    for (const [i, { crowd, reading, bar }] of rows.entries()) {
      if (!crowd.cost) continue;
      const gain = i > 0 && mixerCost > 0 ? ` · ${(mixerCost / crowd.cost).toFixed(1)}×` : "";
      setText(reading, `${crowd.cost.toFixed(2)} ms${gain}`);
      bar.style.width = `${(100 * crowd.cost) / Math.max(mixerCost, ...others)}%`;
    }
  }

  const size = slider("Characters", {
    value: count,
    min: 50,
    max: 2000,
    step: 50,
    unit: "",
    onInput(value) {
      count = value;
    },
  });
  size.addEventListener("change", resize);
  const method = "Posing, world matrices and skinning matrices, without drawing: the median of the last 30 frames.";
  const lead = ["The same crowd, animated three ways. Choose the one to draw; every joint is posed on every frame."];
  layOut(main, "More characters in the same frame", lead, stage.element, [
    card("Animation cost of a frame", ...rows.map(({ element }) => element), el("p", "note", method)),
    card("Crowd", size),
  ]);
  choose(rows.length - 1);
  resize();

  let before = now();
  const turns = rows.map(({ crowd }) => crowd);
  requestAnimationFrame(function frame() {
    const start = now();
    // Those not on show run only until they have a figure, once a frame so that their caches are as cold.
    for (const crowd of turns) if (crowd === chosen.crowd || !crowd.isMeasured) crowd.animate(start - before);
    // Whichever runs first warms three.js's code for the others, so they take it in turns.
    turns.push(...turns.splice(0, 1));
    before = start;
    showCosts();
    stage.draw();
    requestAnimationFrame(frame);
  });
  return { rows };
}
