import { loadCatalog } from "playhead/baked";
import type { Setup } from "../../messages.ts";
import type { Character } from "../common/character.ts";
import { button, card, el, layOut, setText, slider } from "../common/dom.ts";
import { now } from "../common/loop.ts";
import { disc, Stage, View } from "../common/stage.ts";
import { Crowd, crowdRadius, mixerEngine, playheadEngine } from "./engines.ts";
import { Race } from "./race.ts";

const LONGEST_SLICE_MS = 500;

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
  let race: Race;

  function choose(index: number): void {
    chosen.crowd.root.removeFromParent();
    chosen = rows[index];
    view.scene.add(chosen.crowd.root);
    for (const row of rows) row.element.ariaPressed = String(row === chosen);
  }

  function resize(): void {
    for (const { crowd } of rows) crowd.resize(count);
    race = new Race(rows.map(({ crowd }) => crowd));
    for (const { reading } of rows) setText(reading, "measuring…", "quiet");
    const radius = crowdRadius(count);
    floor.scale.setScalar(radius + 0.5);
    floor.updateMatrixWorld();
    view.camera.position.set(0, 1.25 * radius + 1, 2.6 * radius + 2);
    view.camera.lookAt(0, 0, 0.12 * radius);
  }

  function showCosts(costs: number[]): void {
    for (const [i, { reading, bar }] of rows.entries()) {
      const gain = i > 0 && costs[i] > 0 ? ` · ${(costs[0] / costs[i]).toFixed(1)}×` : "";
      setText(reading, `${costs[i].toFixed(2)} ms${gain}`, "");
      bar.style.width = `${(100 * costs[i]) / Math.max(...costs)}%`;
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
  const method = "Posing, world matrices and skinning matrices, without drawing. Medians, timed side by side.";
  const rate = el("p", "note");
  const drawn = stage.isSoftware ? "drawn without a graphics card" : "drawing included";
  const lead = ["The same crowd, animated three ways. Choose the one to draw; every joint is posed on every frame."];
  layOut(main, "More characters in the same frame", lead, stage.element, [
    card("Animation cost of a frame", ...rows.map(({ element }) => element), el("p", "note", method)),
    card("Crowd", size, rate),
  ]);
  choose(rows.length - 1);
  resize();

  let before = now();
  let interval = 0;
  requestAnimationFrame(function frame() {
    const elapsed = now() - before;
    before += elapsed;
    interval += (elapsed - interval) * Math.min(1, 2 * elapsed + 0.01);
    if (race.isOver) chosen.crowd.animate();
    else {
      // Where frames are rare, one round in each would take minutes.
      race.run(Math.min((1000 * elapsed) / 2, LONGEST_SLICE_MS));
      if (race.isOver) showCosts(race.costs());
    }
    setText(rate, race.isOver ? `${(1 / interval).toFixed(interval > 0.1 ? 1 : 0)} frames a second, ${drawn}` : "");
    stage.draw();
    requestAnimationFrame(frame);
  });
  return { rows };
}
