import type { Fighter, Setup } from "../../messages.ts";
import { COMBO, OUTAGE_SECONDS } from "../../rules.ts";
import type { Character } from "../common/character.ts";
import { openClient } from "../common/client.ts";
import { button, card, el, layOut, setText } from "../common/dom.ts";
import { Game } from "../common/game.ts";
import { Line } from "../common/line.ts";
import { runLoop } from "../common/loop.ts";
import { Stage } from "../common/stage.ts";
import { cheat } from "./cheat.ts";
import { Log } from "./log.ts";
import { Player } from "./player.ts";
import { Ring } from "./ring.ts";

const MOVES_PER_SECOND = 20;

export async function show(main: HTMLElement, character: Character, setup: Setup) {
  const guard = setup.otherLook ? await character.makeOther() : character.make();
  const game = new Game("arena");
  const line = new Line(150, 0, 0);
  const { replica, connection } = openClient(game, { as: "player", name: "Player", line });
  const ring = new Ring(replica, character, guard, setup.dies);

  // The game's own messages take the same bad line as Playhead's packets.
  const [up, down] = [line.reliable(), line.reliable()];
  let fighters = await new Promise<Fighter[]>((resolve) => game.on("fighters", (news) => resolve(news.fighters)));
  const { id } = await game.welcome;
  const find = (who: string) => fighters.find((fighter) => fighter.id === who);
  const player = new Player(replica, find(id) as Fighter, setup.strafes, ring.element);
  replica.preload([...COMBO, "attack", "flinch", "die"]).catch(console.warn);

  const log = new Log();
  player.onRefused = log.noteAnswer;
  game.on("fighters", (news) =>
    down(() => {
      fighters = news.fighters;
    }),
  );
  game.on("hit", ({ by, target, clip, damage, through }) =>
    down(() => {
      ring.showDamage(target, damage);
      log.note(`${find(by)?.name} hit ${find(target)?.name}: ${clip}`, `−${damage} by ${through}`, "good");
    }),
  );
  game.on("miss", ({ clip }) => down(() => log.note(`Your ${clip}`, "hit nobody", "quiet")));
  setInterval(() => {
    const place = { ...player.place };
    up(() => game.send({ type: "move", ...place }));
  }, 1000 / MOVES_PER_SECOND);

  const buttons = [
    button("Combo", () => {
      for (const _ of COMBO) player.strike();
    }),
    button("Smash", () => player.smash()),
    button("Dance", () => up(() => game.send({ type: "dance" }))),
    button("Cheat", () => cheat(replica, player, log.noteAnswer), "danger"),
  ];
  const hint = (keys: string, meaning: string) => el("span", "", el("kbd", "", keys), meaning);
  const hints = [hint("W A S D", "run"), hint("Shift", "walk"), hint("J J J", "combo"), hint("K", "smash")];
  const footer = el("footer", "", el("div", "row", ...buttons), el("div", "hints", ...hints));
  const status = el("p", "status");
  ring.element.append(status);
  const pane = el("section", "pane arena", ring.element, footer);
  const stage = new Stage("single", [ring], [pane]);
  const drop = button("Drop the connection", () => connection.reconnect(OUTAGE_SECONDS));
  const another = Object.assign(el("a", "", "Open another window"), { href: "/arena", target: "_blank" });
  const lead = ["Your blow shows at once, and the server counts it exactly once. ", another, " for a second player."];
  layOut(main, "Instant for you, fair for everyone", lead, stage.element, [
    card("Hits and refusals", log.element),
    card("The line, each way", el("div", "sliders", ...line.sliders()), drop),
  ]);

  runLoop(
    (elapsed) => {
      player.update(
        elapsed,
        fighters.filter((fighter) => fighter.id !== id),
      );
      ring.update(elapsed, fighters, id, player.place);
      replica.update();
      setText(status, connection.state === "open" ? "" : "Not connected");
    },
    () => stage.draw(),
  );
  return { replica, player, ring, line };
}
