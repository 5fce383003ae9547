import { MAX_DOWNLOAD_DELAY } from "../../rules.ts";
import type { Character } from "../common/character.ts";
import { button, card, el, layOut, slider } from "../common/dom.ts";
import { Game } from "../common/game.ts";
import { runLoop } from "../common/loop.ts";
import type { Pane } from "../common/pane.ts";
import { Stage } from "../common/stage.ts";
import { metricsTable } from "./metrics.ts";
import { Policies } from "./policies.ts";
import { Swap } from "./swap.ts";
import { VersionsPane } from "./versions.ts";

export async function show(main: HTMLElement, character: Character) {
  const game = new Game("lifecycle");
  const [{ id }, armoured] = await Promise.all([game.welcome, character.makeOther()]);
  const policies = new Policies(game, id, character);
  const swap = new Swap(game, id, [character.make(), armoured]);
  const early = new VersionsPane("Early client", "Was here before the new version", game, character);
  const late = new VersionsPane("Late joiner", "Gets the pinned version all the same", game, character);
  early.join();
  late.join();
  game.on("published", () => late.join());

  const metrics = metricsTable({
    policies: () => policies.client.replica.metrics(),
    swap: () => swap.client.replica.metrics(),
    late: () => late.client?.replica.metrics(),
  });
  const delay = slider("Download delay", {
    value: policies.downloadDelay,
    max: MAX_DOWNLOAD_DELAY,
    step: 0.1,
    unit: " s",
    onInput: (downloadDelay) => Object.assign(policies, { downloadDelay }),
  });
  const swapButton = button("Swap the mesh mid-crossfade", () => swap.start());
  const publishButton = button("Publish a new version, then join late", () => game.send({ type: "publish" }));
  // Each control stands right below the panes that it changes.
  const experiment = (className: string, panes: Pane[], control: HTMLElement) =>
    el("div", `experiment ${className}`, el("div", "panes", ...panes.map(({ element }) => element)), control);
  const stage = new Stage(
    "lifecycle",
    [...policies.panes, swap, early, late].map(({ view }) => view),
    [
      experiment("policies", policies.panes, delay),
      experiment("swap", [swap], swapButton),
      experiment("versions", [early, late], publishButton),
    ],
  );
  const lead = [
    "The top row plays a clip that has not downloaded yet. Its ",
    el("b", "truth", "clock"),
    " runs anyway, and each policy decides ",
    el("b", "shown", "what is shown"),
    " when it arrives.",
  ];
  layOut(main, "Clips and meshes may come late", lead, stage.element, [card("replica.metrics()", metrics.element)]);

  runLoop(
    () => {
      for (const part of [policies, swap, early, late]) part.update();
    },
    () => {
      metrics.update();
      stage.draw();
    },
  );
  return { policies, swap, early, late };
}
