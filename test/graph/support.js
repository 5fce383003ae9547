import { defineGraph } from "playhead/graph";
import { TestRoom } from "playhead/testing";
import { heroCatalog, heroTracks, STANDING } from "../simulator/graph/hero.mjs";

export { heroCatalog, heroTracks, STANDING };

/** A room in which "ada" drives "hero", with her clock estimate settled. `wrap` is a game's own `authorize`. */
export async function drivenRoom({ tracks = heroTracks(), delay = 0.1, wrap = (authorize) => authorize } = {}) {
  const graph = defineGraph(tracks);
  const room = new TestRoom({ catalog: heroCatalog(), authorize: wrap(graph.authorize), tickRate: 60 });
  const host = room.authority.spawn("hero", { owner: "ada" });
  const ada = room.join("ada", { network: { delay } });
  const mine = ada.replica.host("hero");
  const [driver, server, input] = [graph.drive(mine), graph.drive(host), { ...STANDING }];
  const stopDriving = room.time.every(1 / 60, () => driver.update(input));
  ada.replica.on("error", () => {});
  await room.advance(2);
  const refusals = () => ada.events.of("refused").map(({ detail, reason }) => detail ?? reason);
  const played = (track) =>
    room.events.of("playAccepted").flatMap(({ playback }) => (playback.track === track ? playback.clip.name : []));
  return { graph, room, host, ada, mine, driver, server, input, stopDriving, refusals, played };
}
