import { once } from "node:events";
import { createServer } from "node:http";
import { Authority, Catalog } from "playhead";
import { seededRandom } from "playhead/testing";
import { serve } from "playhead/ws-server";
import { answerCalls } from "./worker.mjs";
import { Changes, CLIPS, hostIds, socketsOf, TICK_RATE } from "./workload.mjs";

const authority = new Authority({ catalog: new Catalog(CLIPS) });
const hosts = hostIds.map((id) => authority.spawn(id));
const world = {
  play: (host, clip) => hosts[host].play(CLIPS[clip].name, { loop: true }),
  setSpeed: (host, speed) => hosts[host].track("base").setSpeed(speed),
};
const changes = new Changes(world, seededRandom(1));

const http = createServer().listen(0, "127.0.0.1");
const sockets = socketsOf(http);
await once(http, "listening");
const server = await serve(authority, { server: http, tickRate: 0 });
setInterval(() => {
  changes.tick();
  authority.update();
}, 1000 / TICK_RATE);

answerCalls({
  url: () => server.url,
  measure: (seconds) => changes.measure(seconds, sockets),
  truth: () =>
    hosts.map((host) => {
      const { id, clip, speed, time } = host.track("base");
      return { id, clip: clip.name, speed, time, at: Number(process.hrtime.bigint()) / 1e9 };
    }),
});
