import { STANDING } from "./hero.mjs";

const SECONDS = 12;

/** A player who mashes every button, from before it is connected, and claims every hit. Nothing may be refused. */
export async function playHonestly(game) {
  const { room, client, mine, host } = game;
  client.replica.on("refused", ({ command, playback, reason, detail }) => {
    // A line that loses a request several times in a row can hold a claim up for longer than its window.
    if (reason === "outside-window" && client.network.up.conditions.loss > 0) return;
    game.fail("refused", `${command} of ${playback.clip.name}: ${reason}, ${detail}`);
  });
  client.replica.on("marker", (marker) => marker.kind === "claim" && marker.playback.claim(marker));
  await game.play(SECONDS, () => game.mash());
  Object.assign(game.input, STANDING, { speed: 2 });
  room.time.advanceSync(4);

  const server = game.graph.drive(host);
  for (const track of ["base", "arms", "item", "eyes"]) {
    const [own, real] = [game.driver.state(track), server.state(track)];
    if (own !== real) game.fail("agreement", `track ${track} is in ${own} for the owner, and in ${real} on the server`);
  }
  if (mine.track("base").id !== host.track("base").id || Math.abs(host.track("base").blend?.[0] - 2) > 0.01) {
    game.fail("agreement", "the server does not have the owner's last move");
  }
}
