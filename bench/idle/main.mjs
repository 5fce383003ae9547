// What idle looping playbacks cost an authority: memory for each, and the time of a tick beside one with 1,000.
import { Authority, Catalog, Replica } from "playhead";

const [FEW, MANY] = [1000, 100_000];
const TICK = 1 / 20;
const TIMED_TICKS = 2000;

function memory() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** One host for each playback, so that the host's own cost counts, and one client that has been sent them all. */
function populate(count) {
  let now = 0;
  const nowSeconds = () => now;
  const markers = [{ name: "step", time: 0.5 }];
  const authority = new Authority({
    catalog: new Catalog([{ name: "idle", version: "1", duration: 2, markers }]),
    nowSeconds,
  });
  for (let i = 0; i < count; i++) {
    now += 1e-5;
    authority.spawn(`e${i}`).play("idle", { loop: true });
    if (i % 1000 === 0) authority.update();
  }
  const tick = () => {
    now += TICK;
    authority.update();
  };
  for (let i = 0; i < 100; i++) tick();

  function join() {
    const replica = new Replica({ load: async () => null, nowSeconds });
    const [up, down] = [[], []];
    const peer = authority.accept("watcher", { send: (packet) => down.push(packet) });
    const link = replica.connect({ send: (packet) => up.push(packet) });
    /** Returns the milliseconds that the authority spent. */
    const step = () => {
      const start = performance.now();
      for (const packet of up.splice(0)) peer.receive(packet);
      tick();
      const spent = performance.now() - start;
      for (const packet of down.splice(0)) link.receive(packet);
      replica.update();
      return spent;
    };
    let longest = 0;
    for (let i = 0; i < 2000 && (i < 30 || replica.hosts().length < count); i++) longest = Math.max(longest, step());
    if (replica.hosts().length !== count)
      throw new Error(`The client has ${replica.hosts().length} of ${count} hosts.`);
    /** The client sits these out: its frames would empty the cache, and its own size would be timed as the authority's. */
    const timeTicks = () => {
      for (let i = 0; i < 5; i++) step();
      const start = performance.now();
      for (let i = 0; i < TIMED_TICKS; i++) tick();
      return (performance.now() - start) / TIMED_TICKS;
    };
    return { timeTicks, longest };
  }
  return { authority, join };
}

const few = populate(FEW);
const before = memory();
const many = populate(MANY);
const bytes = (memory() - before) / MANY;
if (many.authority.metrics().playbacks !== MANY) throw new Error("Some playbacks ended.");

const worlds = [few, many].map(({ join }) => ({ ...join(), means: [] }));
for (let round = 0; round < 21; round++) {
  for (const { timeTicks, means } of worlds) means.push(timeTicks());
}
const [small, large] = worlds.map(({ means }) => means.sort((a, b) => a - b)[means.length >> 1] * 1000);

console.log(`${MANY} idle looping playbacks, each on a host of its own`);
console.log(`longest tick while a client joins: ${worlds[1].longest.toFixed(1)} ms`);
console.log(`a tick: ${large.toFixed(2)} µs, against ${small.toFixed(2)} µs with ${FEW}`);
console.log(`${bytes.toFixed(0)} B each, tick ratio ${(large / small).toFixed(2)}`);
