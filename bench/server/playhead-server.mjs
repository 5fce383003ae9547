import { once } from "node:events";
import { createServer } from "node:http";
import { Authority, Catalog } from "playhead";
import { serve } from "playhead/ws-server";
import { groupOf, hostIdsOf, TICK_RATE, watchedBy } from "./cases.mjs";
import { answerCalls } from "./worker.mjs";
import { CLIPS, Workload } from "./workload.mjs";

const authority = new Authority({ catalog: new Catalog(CLIPS) });
let workload;

async function open(room) {
  const hosts = hostIdsOf(room).map((id, track) => authority.spawn(id, { group: groupOf(room, track) }));
  const world = {
    play: (track, clip) => hosts[track].play(CLIPS[clip].name, { loop: true }),
    setSpeed: (track, speed) => hosts[track].track("base").setSpeed(speed),
  };
  const http = createServer().listen(0, "127.0.0.1");
  workload = new Workload(room, world, http);
  await once(http, "listening");
  // Clients join one after the other.
  let joined = 0;
  const onJoin = (peer) => peer.watch(watchedBy(room, joined++));
  const { url } = await serve(authority, { server: http, tickRate: 0, onJoin });
  setInterval(() => {
    workload.tick();
    authority.update();
  }, 1000 / TICK_RATE);
  return url;
}

answerCalls({
  open,
  start: () => workload.start(),
  stop: () => workload.stop(),
  totals: () => workload.totals(),
  truth: () =>
    authority.hosts().map((host) => {
      const { id, clip, speed, time } = host.track("base");
      const { number, revision } = host;
      return { id, clip: clip.name, speed, time, at: Number(process.hrtime.bigint()) / 1e9, number, revision };
    }),
});
