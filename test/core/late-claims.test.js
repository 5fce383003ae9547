import { Authority } from "playhead";
import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { makeCatalog, near, ownedRoom } from "./support.js";

test.each([
  [0.6, 0.4, true],
  [0.05, 0.7, false],
  [1.4, 0.3, false],
])("on a line of %s s, a claim made %s s after its marker counts: %s", async (delay, late, ok) => {
  const { room, hero, mine } = await ownedRoom({ network: { delay } });
  await room.advance(8);
  hero.play("slash", { hold: true, speed: 0.2 });
  await room.advance(2 + late);
  const outcome = mine.track("base").claim("hit");
  await room.advance(2.9);
  expect((await outcome).ok).toBe(ok);
});

test("a swing that came late is not cut short of its hit by one that came on time", async () => {
  const { room, ada, mine } = await ownedRoom({ network: { delay: 0.05 } });
  ada.network.set({ loss: 1 });
  const first = mine.play("slash");
  await room.advance(0.42);
  mine.play("slash");
  const outcome = first.claim("hit");
  ada.network.set({ loss: 0 });
  await room.advance(2);
  expect(await outcome).toEqual({ ok: true });
});

test("a claim's seenAt is held to maxViewDelay, is in reach of layersAt on a late tick, and is saved", async () => {
  const { room, mine } = await ownedRoom({ client: { viewDelay: 0.4 }, maxViewDelay: 0.3, history: 0.1 });
  const orc = room.authority.spawn("orc");
  orc.play("idle");
  const startedAt = room.authority.now();
  const swing = mine.play("slash");
  await room.advance(0.41);
  orc.play("wave");
  // The claim is accepted, but its event waits.
  room.authority.update = () => {};
  swing.claim("hit");
  await room.advance(0.3);
  const restored = Authority.restore(room.authority.save(), { catalog: makeCatalog() });
  await room.advance(10);
  orc.play("run");
  delete room.authority.update;
  const seen = [];
  room.authority.on("claim", ({ seenAt }) => seen.push(seenAt, orc.layersAt(seenAt)[0]?.content.name));
  restored.on("claim", ({ seenAt }) => seen.push(seenAt));
  room.authority.update();
  restored.update();
  expect(seen).toEqual([near(startedAt + 0.1, 2), "idle", near(startedAt + 0.1, 2)]);
});

test.each([0.4, 0.7, 1.2, 4])(
  "a page that stalls for %d s across its hit lands it, or is told once",
  async (seconds) => {
    const attack = { name: "attack", version: "1", duration: 1, markers: [{ name: "hit", time: 0.4, kind: "claim" }] };
    const room = new TestRoom({ catalog: [attack], authorize: () => true });
    room.authority.spawn("hero", { owner: "ada" });
    const [ada, bob] = [room.join("ada"), room.join("bob")];
    bob.show("hero");
    ada.replica.on("marker", (event) => event.playback.claim(event));
    await room.advance(4);
    ada.replica.host("hero").play("attack");
    await room.time.advance(0.35);
    ada.frozen = bob.frozen = true;
    await room.time.advance(seconds);
    ada.frozen = bob.frozen = false;
    await room.advance(2);
    const refusals = ada.events.of("refused").map(({ reason, marker }) => [reason, marker.name]);
    expect([room.events.of("claim").length, refusals]).toEqual(
      seconds < 0.5 ? [1, []] : [0, [["outside-window", "hit"]]],
    );
    expect(bob.events.of("refused")).toEqual([]);
  },
);
