import { Replica } from "playhead";
import { connect } from "playhead/ws";
import { hostIdsOf, isWhole, seenBy } from "./cases.mjs";
import { LightReplica } from "./light-replica.mjs";
import { answerCalls } from "./worker.mjs";

/** Wide, since hundreds of replicas in one process delay each other's pings. A missed change is off by far more. */
const IN_PHASE = 0.05;
const FRAME_MS = 16;

const replicas = [];
let room;

function agrees(playback, truth) {
  if (playback?.id !== truth.id || playback.clip.name !== truth.clip) return false;
  const since = Number(process.hrtime.bigint()) / 1e9 - truth.at;
  const { duration } = playback.clip;
  const apart = Math.abs(playback.time - truth.time - since * truth.speed) % duration;
  return Math.abs(playback.speed - truth.speed) < 1e-3 && Math.min(apart, duration - apart) < IN_PHASE;
}

/** Players' frames are not in step. If these were, the server would wake once for many pings, and seem cheaper. */
function runFrames() {
  let done = Math.floor(performance.now());
  setInterval(() => {
    const now = Math.floor(performance.now());
    for (let ms = Math.max(done, now - FRAME_MS); ms < now; ms++)
      for (let i = ms % FRAME_MS; i < replicas.length; i += FRAME_MS) replicas[i].update();
    done = now;
  }, 1);
}

answerCalls({
  async join(given, url) {
    room = given;
    runFrames();
    for (let client = 0; client < room.clients; client++) {
      const replica = new (isWhole(room, client) ? Replica : LightReplica)({ load: async (clip) => clip.name });
      replicas.push(replica);
      await connect(replica, url).ready;
    }
  },
  converged(truth) {
    const ids = hostIdsOf(room);
    return replicas.filter((replica, client) => {
      const seen = seenBy(room, client);
      if (replica instanceof LightReplica) return replica.hasExactly(seen.map((track) => truth[track]));
      const isRight = (track) => agrees(replica.host(ids[track]).track("base"), truth[track]);
      return replica.hosts().length === seen.length && seen.every(isRight);
    }).length;
  },
});
