// Hosts come and go under ids that never repeat, change groups and play without pause; the world is saved each second.
import { Authority } from "playhead";
import { seededRandom } from "playhead/testing";
import { serve } from "playhead/ws-server";
import { answerCalls } from "../server/worker.mjs";
import { catalog, GROUPS, heapAfterCollection } from "./world.mjs";

const HOSTS = 500;
const CHANGES_PER_TICK = 15;

const random = seededRandom(1);
const pick = (items) => items[Math.floor(random() * items.length)];
/** Always two, so that a client's heap does not depend on the luck of the draw. */
function twoGroups() {
  const first = pick(GROUPS);
  return [first, pick(GROUPS.filter((group) => group !== first))];
}
const counts = { changes: 0, joins: 0, markers: 0, claims: 0, errors: 0 };
const failed = (error) => counts.errors++ < 10 && console.error(`server: ${error.message}`);

const authority = new Authority({ catalog, authorize: () => random() > 0.05 });
authority.on("marker", () => counts.markers++);
authority.on("claim", () => counts.claims++);
authority.on("error", failed);

let spawned = 0;
const spawn = () => authority.spawn(`npc${spawned++}`, { group: pick(GROUPS) });
const hosts = Array.from({ length: HOSTS }, spawn);

const server = await serve(authority, {
  port: 0,
  onError: failed,
  onJoin(peer) {
    counts.joins++;
    peer.watch(twoGroups());
    if (!authority.host(peer.client)) authority.spawn(peer.client, { owner: peer.client });
  },
  onLeave: ({ client }, reason) => reason !== "replaced" && authority.host(client)?.destroy(),
});

const CHANGES = [
  (host) => host.play(pick(["idle", "walk", "pulse"]), { loop: true, fadeIn: 0.2 }),
  (host) => host.play("wave", { track: "arms", fadeOut: 0.1 }),
  (host) => host.play("wave", { track: "face", delay: 0.3 }),
  (host) => host.track("base")?.setSpeed(0.5 + random()),
  (host) => host.track("base")?.seek(random() / 2),
  (host) => host.track("base")?.stop(0.3),
  (host) => host.setGroup(pick(GROUPS)),
  (host) => {
    host.destroy();
    hosts[hosts.indexOf(host)] = spawn();
  },
];
setInterval(() => {
  for (let i = 0; i < CHANGES_PER_TICK; i++, counts.changes++) pick(CHANGES)(pick(hosts));
}, 50);
setInterval(() => {
  pick(Array.from(server.peers.values()))?.watch(twoGroups());
  authority.save();
}, 1000);

answerCalls({
  url: () => server.url,
  heap: heapAfterCollection,
  counts: () => ({ ...counts, refusals: authority.metrics().refusals }),
});
