import { Replica } from "playhead";
import { connect } from "playhead/ws";
import { LightReplica } from "./light-replica.mjs";
import { answerCalls } from "./worker.mjs";
import { CLIENTS, hostIds } from "./workload.mjs";

/** Wide, since a hundred replicas in one process delay each other's pings. A missed change is off by far more. */
const IN_PHASE = 0.05;
const FRAME_RATE = 60;
/** A hundred whole replicas, each taking every change, are more than one core can run. */
const WHOLE_EVERY = 50;

const [whole, light] = [[], []];

function agrees(playback, truth) {
  if (playback?.id !== truth.id || playback.clip.name !== truth.clip) return false;
  const since = Number(process.hrtime.bigint()) / 1e9 - truth.at;
  const { duration } = playback.clip;
  const apart = Math.abs(playback.time - truth.time - since * truth.speed) % duration;
  return Math.abs(playback.speed - truth.speed) < 1e-3 && Math.min(apart, duration - apart) < IN_PHASE;
}

answerCalls({
  async join(url) {
    setInterval(() => {
      for (const replica of [...whole, ...light]) replica.update();
    }, 1000 / FRAME_RATE);
    for (let i = 0; i < CLIENTS; i++) {
      const options = { load: async (clip) => clip.name };
      const replica = i % WHOLE_EVERY === 0 ? new Replica(options) : new LightReplica(options);
      (replica instanceof LightReplica ? light : whole).push(replica);
      await connect(replica, url).ready;
    }
  },
  converged(truth) {
    const right = whole.filter((replica) => hostIds.every((id, i) => agrees(replica.host(id).track("base"), truth[i])));
    return right.length && right.length + light.filter((replica) => replica.hasSameRevisionsAs(right[0])).length;
  },
});
