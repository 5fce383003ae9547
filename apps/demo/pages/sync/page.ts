import { MeshBasicMaterial } from "three";
import type { Setup } from "../../messages.ts";
import { OUTAGE_SECONDS } from "../../rules.ts";
import { type Character, paint } from "../common/character.ts";
import { button, card, el, layOut } from "../common/dom.ts";
import { Game } from "../common/game.ts";
import { Line } from "../common/line.ts";
import { runLoop } from "../common/loop.ts";
import { Stage } from "../common/stage.ts";
import { FrameRate } from "./frame-rate.ts";
import { PhasePane } from "./phase-pane.ts";
import { BroadcastScreen, PlayheadScreen } from "./screens.ts";
import { ServerTruth } from "./truth.ts";

const ABSENCE_MS = 700;

export function show(main: HTMLElement, character: Character, setup: Setup) {
  const game = new Game("sync");
  const truth = new ServerTruth(game);
  const line = new Line(150, 30, 5);

  // The silhouette is a client on a perfect line. It is drawn first, so a figure that is in phase hides it.
  const server = new PlayheadScreen(character, game, {});
  paint(server.figure, new MeshBasicMaterial({ color: "#ff8a3d", depthTest: false }));
  server.figure.body.traverse((object) => {
    if (object.type !== "Group") object.renderOrder = -1;
  });

  const player = new PlayheadScreen(character, game, { line, as: "player", name: "Player" });
  const observer = new PlayheadScreen(character, game, { line, name: "Observer" });
  const late = new PlayheadScreen(character, game, { line, name: "Late joiner" });
  const broadcast = new BroadcastScreen(character, line);
  const panes = {
    player: new PhasePane("Player", "Playhead: predicts", player, server.figure),
    observer: new PhasePane("Observer", "Playhead: watches", observer, server.figure),
    late: new PhasePane("Late joiner", "Playhead: came mid-clip", late, server.figure),
    broadcast: new PhasePane("Broadcast play calls", "The usual way, same line", broadcast, server.figure),
  };
  panes.broadcast.element.classList.add("rival");
  const all = Object.values(panes);

  let arrival: number | undefined;
  function joinLate(): void {
    clearTimeout(arrival);
    for (const screen of [late, broadcast]) screen.leave();
    arrival = window.setTimeout(() => {
      for (const screen of [late, broadcast]) screen.join();
    }, ABSENCE_MS);
  }

  function drop(): void {
    for (const screen of [observer, late, broadcast]) if (screen.status !== "absent") screen.drop(OUTAGE_SECONDS);
  }

  function play(clip: string): void {
    const hero = player.client?.replica.host("hero");
    // When another tab owns the character, the server plays the clip and hands it over.
    if (hero?.owned) hero.play(clip);
    else game.send({ type: "play", clip });
  }

  // The demo's roll travels, and would leave its pane.
  const offered = setup.clips.filter(({ name }) => setup.ownModel || name !== setup.cast.roll);
  const clips = new Map(offered.map(({ name }) => [name, button(name, () => play(name), "chip")]));
  const clipList = card("Clips", el("div", "chips", ...clips.values()));
  let lit: HTMLElement | undefined;
  function light(chip: HTMLElement | undefined): void {
    if (!chip || chip === lit) return;
    // Only the list scrolls, and only to the first clip: later it would move under the pointer.
    if (!lit) clipList.scrollTop = chip.offsetTop - clipList.offsetTop - clipList.clientHeight / 2;
    lit?.classList.remove("on");
    chip.classList.add("on");
    lit = chip;
  }

  const stage = new Stage(
    "sync",
    all.map(({ view }) => view),
    all.map(({ element }) => element),
  );
  const troubles = [button("Join late", joinLate), button("Drop the connection", drop)];
  main.classList.add("wide");
  const frameRate = new FrameRate();
  const lead = [
    "Four real clients on a bad line. Behind each stands the ",
    el("b", "truth", "server's pose in orange"),
    ": the more of it you see, the further off that screen is.",
    frameRate.notice,
  ];
  layOut(main, "The same pose on every screen", lead, stage.element, [
    card("The line, each way", el("div", "sliders", ...line.sliders()), el("div", "row", ...troubles)),
    clipList,
  ]);

  for (const screen of [server, player, observer]) screen.join();
  joinLate();
  runLoop(
    () => {
      server.update();
      server.figure.root.visible = server.shown !== undefined;
      const current = truth.current();
      for (const pane of all) {
        pane.screen.update();
        pane.update(current, frameRate.interval);
      }
    },
    () => {
      light(clips.get(player.client?.replica.host("hero").track("base")?.clip.name ?? ""));
      frameRate.countFrame();
      stage.draw();
    },
  );
  return { panes, line, frameRate };
}
