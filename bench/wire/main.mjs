// Bytes that one client is sent, without a transport's framing, in virtual time. Then the cost of a save.
import { Authority, Catalog, Replica } from "playhead";
import { seededRandom } from "playhead/testing";
import { CASES, hostIdsOf, TICK_RATE } from "../server/cases.mjs";
import { CLIPS } from "../server/workload.mjs";

const { tracks: TRACKS, changesPerSecond: CHANGES_PER_SECOND } = CASES.small;

let now = 0;
const nowSeconds = () => now;
const random = seededRandom(1);
const pick = (items) => items[Math.floor(random() * items.length)];
const authority = new Authority({ catalog: new Catalog(CLIPS), nowSeconds });
const play = (host) => host.play(pick(CLIPS).name, { loop: true });
const hosts = hostIdsOf(CASES.small).map((id) => {
  now += random() / 100;
  const host = authority.spawn(id);
  play(host);
  return host;
});
authority.update();

const replica = new Replica({ load: async (clip) => clip.name, nowSeconds });
const [up, down] = [[], []];
const peer = authority.accept("watcher", { send: (packet) => down.push(packet) });
const link = replica.connect({ send: (packet) => up.push(packet) });

function bytesDuring(seconds, changesPerTick = 0) {
  const before = authority.metrics().bytesSent;
  for (let tick = 0; tick < seconds * TICK_RATE; tick++) {
    const tickAt = now + 1 / TICK_RATE;
    for (let i = 0; i < changesPerTick; i++) {
      now += random() / TICK_RATE / changesPerTick;
      const host = pick(hosts);
      if (i % 2) play(host);
      else host.track("base").setSpeed(0.5 + random());
    }
    now = tickAt;
    for (const packet of up.splice(0)) peer.receive(packet);
    authority.update();
    for (const packet of down.splice(0)) link.receive(packet);
    replica.update();
  }
  return authority.metrics().bytesSent - before;
}

const join = bytesDuring(2) / 1000;
bytesDuring(60);
const idle = bytesDuring(30) / 30;
const change = bytesDuring(10, CHANGES_PER_SECOND / TICK_RATE) / (10 * CHANGES_PER_SECOND);
if (hosts.some((host) => replica.host(host.id).track("base")?.id !== host.track("base").id)) {
  throw new Error("The client has not converged.");
}

console.log(`joining ${TRACKS} tracks: ${join.toFixed(1)} KB`);
console.log(`a change: ${change.toFixed(1)} B`);
console.log(`idle: ${idle.toFixed(0)} B a second`);
const saves = Array.from({ length: 21 }, () => {
  const start = performance.now();
  return { bytes: authority.save().length, ms: performance.now() - start };
});
const { bytes, ms } = saves.sort((a, b) => a.ms - b.ms)[saves.length >> 1];
console.log(`a save straight after those changes: ${(bytes / 1000).toFixed(0)} KB in ${ms.toFixed(1)} ms`);
