import type { Fighter, Setup } from "../../messages.ts";
import { COMBO, MAX_VIEW_DELAY, OUTAGE_SECONDS } from "../../rules.ts";
import type { Character } from "../common/character.ts";
import { openClient } from "../common/client.ts";
import { button, card, el, layOut, setText, slider } from "../common/dom.ts";
import { Game } from "../common/game.ts";
import { Line } from "../common/line.ts";
import { runLoop } from "../common/loop.ts";
import { Stage } from "../common/stage.ts";
import { cheat } from "./cheat.ts";
import { Log } from "./log.ts";
import { Others } from "./others.ts";
import { Player } from "./player.ts";
import { Ring } from "./ring.ts";

/** In seconds. At 60 frames a second, every second frame reports the player's place. */
const REPORT_INTERVAL = 0.03;
/** Covers another player's way up and this one's way down at 150 ms each, a report's interval, a tick and slow frames. */
const VIEW_DELAY = 0.45;

export async function show(main: HTMLElement, character: Character, setup: Setup) {
  const guard = setup.otherLook ? await character.makeOther() : character.make();
  const game = new Game("arena");
  const line = new Line(150, 0, 0);
  const { replica, connection } = openClient(game, { as: "player", name: "Player", line, viewDelay: VIEW_DELAY });
  const ring = new Ring(replica, character, guard, setup.dies);

  // The game's own messages take the same bad line as Playhead's packets.
  const [up, down] = [line.reliable(), line.reliable()];
  let fighters = await new Promise<Fighter[]>((resolve) => game.on("fighters", (news) => resolve(news.fighters)));
  const { id } = await game.welcome;
  const find = (who: string) => fighters.find((fighter) => fighter.id === who);
  const player = new Player(replica, find(id) as Fighter, setup, ring.element);
  const others = new Others(replica);
  replica.preload([...COMBO, "attack", "roll", "flinch", "die"]).catch(console.warn);

  const log = new Log();
  player.onRefused = log.noteAnswer;
  game.on("fighters", (news) =>
    down(() => {
      fighters = news.fighters;
      others.receive(fighters.filter((fighter) => fighter.id !== id));
    }),
  );
  game.on("hit", ({ by, target, clip, damage, through, wasUnseen }) =>
    down(() => {
      ring.showDamage(target, damage);
      const why = wasUnseen ? "Double, as the victim was looking elsewhere" : undefined;
      log.note(`${find(by)?.name} hit ${find(target)?.name}: ${clip}`, `−${damage} by ${through}`, "good", why);
    }),
  );
  game.on("dodge", ({ by, target, clip }) =>
    down(() => log.note(`${find(by)?.name} at ${find(target)?.name}: ${clip}`, "dodged", "warn")),
  );
  game.on("miss", ({ clip }) => down(() => log.note(`Your ${clip}`, "hit nobody", "quiet")));
  let reportedAt = -Infinity;
  function reportPlace(): void {
    const at = replica.authorityNow();
    if (at === undefined || Math.abs(at - reportedAt) < REPORT_INTERVAL) return;
    reportedAt = at;
    const report = { at, ...player.place };
    up(() => game.send({ type: "move", ...report }));
  }

  const buttons = [
    button("Combo", () => {
      for (const _ of COMBO) player.strike();
    }),
    button("Smash", () => player.smash()),
    button("Roll", () => player.roll()),
    button("Dance", () => up(() => game.send({ type: "dance" }))),
    button("Cheat", () => cheat(replica, player, log.noteAnswer), "danger"),
  ];
  const hint = (keys: string, meaning: string) => el("span", "", el("kbd", "", keys), meaning);
  const hints = [
    hint("W A S D", "run"),
    hint("Shift", "walk"),
    hint("J J J", "combo"),
    hint("K", "smash"),
    hint("L", "roll"),
  ];
  const footer = el("footer", "", el("div", "row", ...buttons), el("div", "hints", ...hints));
  const status = el("p", "status");
  ring.element.append(status);
  const pane = el("section", "pane arena", ring.element, footer);
  const stage = new Stage("single", [ring], [pane]);
  const drop = button("Drop the connection", () => connection.reconnect(OUTAGE_SECONDS));
  const delay = slider("View delay", {
    value: VIEW_DELAY * 1000,
    max: MAX_VIEW_DELAY * 1000,
    step: 10,
    unit: " ms",
    onInput: (milliseconds) => replica.setViewDelay(milliseconds / 1000),
  });
  const advice =
    "The guard moves smoothly from the latency plus 50 ms, and another player from both latencies plus 150 ms.";
  const another = Object.assign(el("a", "", "Open another window"), { href: "/arena", target: "_blank" });
  const lead = ["Your blow shows at once, and the server counts it exactly once. ", another, " for a second player."];
  layOut(main, "Instant for you, fair for everyone", lead, stage.element, [
    card("Hits and refusals", log.element),
    card("The line, each way", el("div", "sliders", ...line.sliders()), drop),
    card("Others are shown in the past", el("div", "sliders", delay), el("p", "note", advice)),
  ]);

  runLoop(
    (elapsed) => {
      const shown = others.shown();
      player.update(elapsed, shown);
      reportPlace();
      ring.update(elapsed, { ...(find(id) as Fighter), ...player.place }, shown);
      replica.update();
      setText(status, connection.state === "open" ? "" : "Not connected");
    },
    () => stage.draw(),
  );
  return { replica, player, ring, line };
}
