import { readFileSync } from "node:fs";
import { Authority, Catalog } from "playhead";
import { openRecording } from "playhead/recording";
import { expect, test } from "vitest";
import { CLIENT, makeAuthority, makeReplica, SERVER, TICKS, timeOf } from "./golden-story.js";
import { near } from "./support.js";

const read = (name) => readFileSync(new URL(`golden/v1/${name}`, import.meta.url));
const conversation = JSON.parse(read("conversation.json"));
const packets = (tick, from) =>
  conversation.filter((each) => each.tick === tick && each.from === from).map(({ hex }) => Buffer.from(hex, "hex"));

const facts = (clip, state, time, weight, more) => ({
  clip: { name: clip },
  state,
  time: near(time, 3),
  weight: near(weight, 3),
  ...more,
});

/** At the story's end, 2 s in, worked out from its commands. */
const END = {
  hero: [facts("slash", "stopping", 1, 0.8), facts("move", "playing", 0.45, 0.5, { speed: 0.1, blend: [2] })],
  dörr: [facts("wave", "holding", 0, 0.75, { speed: -0.5 })],
  crowd: [
    facts("wave", "playing", 1.5, 1, { track: "arms", paused: true }),
    facts("idle", "stopping", 1.2, 0.75),
    facts("move", "playing", 1 / 3, 0.25, { cycle: 1, blend: [1.5] }),
    facts("run", "scheduled", 0, 0),
    facts("pose", "scheduled", 0, 0),
  ],
};

function expectEnd(side) {
  for (const [id, playbacks] of Object.entries(END)) expect(side.host(id).playbacks()).toMatchObject(playbacks);
}

test("a replica follows an authority of protocol 1", async () => {
  let now = 0;
  const replica = makeReplica(() => now);
  const link = replica.connect({ send() {}, close: expect.unreachable });
  const answers = [];
  for (let tick = 0; tick <= TICKS; tick++) {
    now = timeOf(tick);
    answers.push(CLIENT[tick]?.(replica.host("hero")));
    replica.update();
    for (const packet of packets(tick, "authority")) link.receive(packet);
  }
  expectEnd(replica);
  expect(replica.hosts().map(({ id }) => id)).toEqual(expect.not.arrayContaining(["ghost", "wolf"]));
  expect([await answers[18], replica.metrics().pendingRequests]).toEqual([{ ok: true }, 0]);
});

test("an authority obeys a replica of protocol 1", () => {
  let now = 0;
  const authority = makeAuthority(() => now);
  const claims = [];
  authority.on("claim", ({ payload }) => claims.push(payload));
  const peer = authority.accept("ada", { send() {}, close: expect.unreachable });
  for (let tick = 0; tick <= TICKS; tick++) {
    now = timeOf(tick);
    SERVER[tick]?.(authority);
    for (const packet of packets(tick, "replica")) peer.receive(packet);
    authority.update();
  }
  expectEnd(authority);
  expect([claims, authority.metrics().refusals]).toEqual([[{ target: "wolf" }], { denied: 1 }]);
});

test("a save of format 1 opens whole, with its pins, its ledger and its undelivered events", () => {
  let now = 500;
  const authority = Authority.restore(read("room.save"), { catalog: new Catalog(), nowSeconds: () => now });
  expectEnd(authority);
  expect([authority.host("hero").owner, authority.host("wolf").group]).toEqual(["ada", "forest"]);
  const events = [];
  authority.on("playAccepted", ({ playback }) => events.push(playback.clip.name));
  authority.on("marker", ({ name, cycle }) => events.push(`${name} ${cycle}`));
  authority.host("wolf").track("base").setSpeed(-1);
  now += 2.75;
  authority.update();
  expect(events).toEqual(["walk", "launch -1"]);
});

test("a recording of format 1 opens whole", () => {
  const recording = openRecording(read("room.playhead"));
  expect(recording).toMatchObject({ duration: 2, truncated: false });
  expect([recording.hosts(0.4).includes("ghost"), recording.hosts(0.6).includes("ghost")]).toEqual([true, false]);
  expect(recording.layersAt("crowd", 2)).toMatchObject([
    { content: { name: "wave" }, time: near(1.5), priority: 2, additive: true, mask: { include: ["spine"] } },
    { content: { name: "idle" }, time: near(1.2), weight: near(0.75), state: "stopping" },
    { content: { name: "walk" }, time: near(1 / 3), weight: near(0.125) },
    { content: { name: "run" }, time: near(1 / 6), weight: near(0.125) },
  ]);
});
