import { expect, test } from "vitest";
import { ownedRoom } from "./support.js";

test("a request waits for the instant that authorize names, starts exactly then, and keeps its order", async () => {
  let until;
  const authorize = ({ clip, effectiveAt }) => clip.name !== "wave" || effectiveAt >= until || { waitUntil: until };
  const { room, hero: host, mine } = await ownedRoom({ authorize });
  until = host.now() + 0.63;
  const [wave, walk] = [mine.play("wave"), mine.play("walk", { track: "legs", loop: true })];
  await room.advance(0.6);
  expect(host.playbacks()).toEqual([]);
  await room.advance(0.4);
  expect(host.track("base").time).toBeCloseTo(0.37, 6);
  expect([await wave.confirmed, await walk.confirmed]).toEqual([{ ok: true }, { ok: true }]);
});

test.for([Infinity, -Infinity])(
  "a request that authorize never decides is denied after 2 s (%s)",
  async (waitUntil) => {
    const { room, mine } = await ownedRoom({ authorize: () => ({ waitUntil }) });
    const wave = mine.play("wave");
    await room.advance(2.5);
    expect(await wave.confirmed).toEqual({ ok: false, reason: "denied", detail: "authorize kept it waiting for 2 s" });
  },
);

test("a claim passes a command that waits, and counts once", async () => {
  const { room, mine } = await ownedRoom({ authorize: ({ clip }) => clip.name !== "wave" || { waitUntil: Infinity } });
  const slash = mine.play("slash");
  mine.play("wave", { track: "face" });
  await room.advance(0.4);
  const outcome = slash.claim("hit");
  await room.advance(0.3);
  expect(room.events.of("claim")).toHaveLength(1);
  await room.advance(3);
  expect([await outcome, room.authority.metrics().refusals]).toEqual([{ ok: true }, { denied: 1 }]);
});

test("authorize is told when a command was given, when it takes effect, and what came before", async () => {
  const asked = [];
  const authorize = (request) => {
    const recent = request.recent("base").map((play) => ({ ...play, chain: play.windows("chain") }));
    return asked.push({ ...request, recent }) > 0;
  };
  const { room, hero: host, mine } = await ownedRoom({ authorize, network: { delay: 0.35 } });
  const start = host.now();
  mine.play("slash");
  await room.advance(1.2);
  mine.play("wave");
  await room.advance(0.1);
  host.play("walk", { track: "legs" });
  await room.advance(1);
  const near = (seconds) => expect.closeTo(start + seconds, 1.5);
  expect(asked[0]).toMatchObject({ givenAt: near(0), effectiveAt: near(0.11), overtaken: false, recent: [] });
  const chain = [{ from: near(0.61), until: near(0.91) }];
  const slash = { command: "play", byClient: true, startedAt: near(0.11), leftAt: near(1.11), ended: true, chain };
  expect(asked[1]).toMatchObject({ overtaken: true, recent: [{ ...slash, lateBy: expect.closeTo(0.11, 1.5) }] });
});
