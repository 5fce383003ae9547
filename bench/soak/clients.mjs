// Players who predict, claim and lose their lines. Half stay for the whole soak; the others keep making way for new ids.
import { Replica } from "playhead";
import { seededRandom } from "playhead/testing";
import { connect } from "playhead/ws";
import { answerCalls } from "../server/worker.mjs";
import { heapAfterCollection } from "./world.mjs";

const PLAYERS = 20;

const random = seededRandom(2);
const below = (n) => Math.floor(random() * n);
const counts = { frames: 0, errors: 0 };

function startPlayer(url) {
  const replica = new Replica({ load: async (clip) => clip.name });
  const evaluator = { key: "mesh", present: (layers) => layers.length > 0 && counts.frames++ };
  replica.on("hostEntered", ({ hostId }) => replica.host(hostId).attach(evaluator));
  replica.on("hostLeft", ({ hostId }) => replica.host(hostId).detach());
  replica.on("marker", (marker) => {
    if (marker.kind === "claim" && marker.playback.hostId === connection.id) marker.playback.claim(marker);
  });
  replica.on("error", (error) => error.code === "protocol" && counts.errors++);
  const intercept = (_packet, forward) => random() > 0.02 && setTimeout(forward, below(40));
  const connection = connect(replica, url, { intercept });
  return { replica, connection };
}

answerCalls({
  join(url) {
    const players = Array.from({ length: PLAYERS }, () => startPlayer(url));
    setInterval(() => {
      for (const { replica, connection } of players) {
        const hero = connection.id && replica.host(connection.id);
        if (hero?.owned && random() < 0.05) hero.play(["attack", "wave", "walk"][below(3)], { fadeIn: 0.1 });
        replica.update();
      }
    }, 33);
    setInterval(() => players[below(PLAYERS)].connection.reconnect(random() / 10), 100);
    setInterval(() => {
      const leaver = below(PLAYERS / 2);
      players[leaver].connection.close();
      players[leaver].replica.dispose();
      players[leaver] = startPlayer(url);
    }, 2000);
  },
  heap: heapAfterCollection,
  counts: () => counts,
});
