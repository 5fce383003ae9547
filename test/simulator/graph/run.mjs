import { withSeededCrypto } from "../draw.mjs";
import { playToCheat } from "./cheat.mjs";
import { Game } from "./game.mjs";
import { playHonestly } from "./honest.mjs";

export const PLAYERS = { honest: playHonestly, cheat: playToCheat };

/** Runs one of `PLAYERS` on one seed. Resolves to `{ violation, counts }`. */
export function runGraphSeed(player, seed, options) {
  return withSeededCrypto(seed, async () => {
    const game = new Game(seed, options);
    const { authority, events } = game.room;
    authority.on("error", ({ message }) => game.fail("errors", message));
    await PLAYERS[player](game);
    const [plays, hits, claims] = ["playAccepted", "marker", "claim"].map((type) => events.of(type).length);
    const counts = { plays, hits, claims, waits: game.waits, denials: authority.metrics().refusals.denied ?? 0 };
    return { violation: game.violation, counts };
  });
}
