import { PlayheadError } from "playhead";
import { loadCatalog } from "playhead/baked";
import type { Crowd } from "playhead/three";
import { Raycaster, Vector2 } from "three";
import type { Setup } from "../../messages.ts";
import type { Character } from "../common/character.ts";
import { offerToInspector } from "../common/dock.ts";
import { button, card, el, layOut, setText, slider } from "../common/dom.ts";
import { now } from "../common/loop.ts";
import { disc, Stage, View } from "../common/stage.ts";
import { crowdEngine, type Engine, evaluatorEngine, mixerEngine, Players } from "./engines.ts";
import { Race } from "./race.ts";
import { radiusFor, Troupe } from "./troupe.ts";

const LONGEST_SLICE_MS = 500;

export async function show(main: HTMLElement, character: Character, { cast }: Setup) {
  const catalog = await loadCatalog("/baked/");
  const clips = [cast.dance, cast.run, cast.wave, cast.walk, cast.attack];
  const players = [0, 1, 2].map(() => new Players(catalog));
  await Promise.all(players.map(({ replica }) => replica.preload(clips)));
  const engines: Record<string, Engine> = {
    "three.js mixer": mixerEngine(character),
    "Playhead, bones": evaluatorEngine(character, players[0], false),
    "Playhead, direct": evaluatorEngine(character, players[1], true),
  };
  const view = new View();
  const hint = el("p", "note", "In Playhead's crowd, click a figure to tint it.");
  try {
    const engine = crowdEngine(character, players[2]);
    engines["Playhead, crowd"] = engine;
    tintOnClick(engine.crowd, view);
    offerToInspector("Playhead, crowd", players[2].replica);
  } catch (error) {
    if (!(error instanceof PlayheadError)) throw error;
    hint.textContent = error.message;
  }
  const rows = Object.entries(engines).map(([name, engine], i) => {
    const [reading, bar] = [el("output"), el("i")];
    const element = button(name, () => choose(i), i === 0 ? "engine rival" : "engine");
    element.append(reading, el("span", "bar", bar));
    return { name, troupe: new Troupe(engine, clips), element, reading, bar };
  });

  const floor = disc(1, "#252e55");
  view.scene.add(floor);
  view.leastAspect = 1.3;
  // Each engine updates its own matrices, inside the timed part.
  view.scene.updateMatrixWorld();
  view.scene.matrixWorldAutoUpdate = false;
  const stage = new Stage("single", [view], [el("section", "pane", view.element)]);
  let count = stage.isSoftware ? 50 : 500;
  let chosen = rows[0];
  let race: Race;

  function choose(index: number): void {
    chosen.troupe.engine.root.removeFromParent();
    chosen = rows[index];
    view.scene.add(chosen.troupe.engine.root);
    for (const row of rows) row.element.ariaPressed = String(row === chosen);
  }

  function resize(): void {
    for (const { troupe } of rows) troupe.resize(count);
    race = new Race(rows.map(({ troupe }) => troupe));
    for (const { reading } of rows) setText(reading, "measuring…", "quiet");
    const radius = radiusFor(count);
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
  const lead = [
    "The same crowd, animated in several ways. Choose the one to draw; every joint is posed on every frame.",
  ];
  layOut(main, "More characters in the same frame", lead, stage.element, [
    card("Animation cost of a frame", ...rows.map(({ element }) => element), el("p", "note", method)),
    card("Crowd", size, rate, hint),
  ]);
  choose(rows.length - 1);
  resize();

  let before = now();
  let interval = 0;
  requestAnimationFrame(function frame() {
    const elapsed = now() - before;
    before += elapsed;
    interval += (elapsed - interval) * Math.min(1, 2 * elapsed + 0.01);
    if (race.isOver) chosen.troupe.animate();
    else {
      // Where frames are rare, one round in each would take minutes.
      race.run(Math.min((1000 * elapsed) / 2, LONGEST_SLICE_MS));
      if (race.isOver) showCosts(race.costs());
    }
    setText(rate, race.isOver ? `${(1 / interval).toFixed(interval > 0.1 ? 1 : 0)} frames a second, ${drawn}` : "");
    stage.draw();
    requestAnimationFrame(frame);
  });
  return { rows, view };
}

function tintOnClick(crowd: Crowd, { element, camera }: View): void {
  element.addEventListener("click", ({ offsetX, offsetY }) => {
    if (!crowd.object.parent) return;
    const raycaster = new Raycaster();
    const pointer = new Vector2((2 * offsetX) / element.clientWidth - 1, 1 - (2 * offsetY) / element.clientHeight);
    raycaster.setFromCamera(pointer, camera);
    crowd.pick(raycaster)?.member.tint.setHSL(Math.random(), 1, 0.6);
  });
}
