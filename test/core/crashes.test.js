// An authority that goes on from a save has lost all that came after it, and its clock is put back.
import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { largestRewind, ownedRoom } from "./support.js";

test("a replay does not run again when a crash puts the clock back", async () => {
  const { room, hero, ada, screen } = await ownedRoom({ client: { loadDelay: Infinity } });
  const saved = room.authority.save();
  await room.advance(2);
  hero.play("cast", { lateBind: "replayOnce" });
  await room.advance(1.5);
  ada.loader.finish();
  await room.advance(0.7);
  expect(screen.layers).toMatchObject([{ clip: "cast" }]);
  room.restart(saved);
  ada.connect();
  await room.advance(1);
  expect([screen.layers, largestRewind(screen, "cast")]).toEqual([[], 0]);
  expect(ada.events.of("marker")).toHaveLength(1);
});

test("a play that was given to one generation of a host reaches no other after a restore", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  ada.network.set({ partitioned: true });
  const wave = mine.play("wave", { loop: true });
  hero.destroy();
  room.authority.spawn("hero", { owner: "ada" });
  room.restart(room.authority.save());
  ada.network.set({ partitioned: false });
  ada.connect();
  await room.advance(2);
  expect(await wave.confirmed).toMatchObject({ ok: false });
  expect(room.authority.host("hero").playbacks()).toEqual([]);
});

test("a claim that waited in a save is judged afresh after a crash", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  // The play is slow to arrive and its claim is quick, so the claim has to wait for the marker.
  const slash = mine.play("slash");
  ada.network.up.set({ delay: 0.45 });
  await room.advance(0.41);
  ada.network.up.set({ delay: 0.05 });
  const claimed = slash.claim("hit");
  await room.advance(0.08);
  const saved = room.authority.save();
  hero.track("base").stop(0);
  await room.advance(1);
  expect([await claimed, room.events.of("claim")]).toMatchObject([{ ok: false }, []]);
  room.restart(saved);
  ada.connect();
  await room.advance(1);
  expect(room.events.of("claim")).toMatchObject([{ name: "hit" }]);
});

test("after a restore, an instant before a host's last change has its layers as of that change", async () => {
  const room = new TestRoom({ catalog: ["idle", "walk"].map((name) => ({ name, version: "1", duration: 2 })) });
  const hero = room.authority.spawn("hero");
  hero.play("idle", { loop: true });
  await room.advance(2);
  hero.play("walk", { loop: true });
  await room.time.advance(0.2);
  room.restart(room.authority.save());
  const ago = (seconds) => room.authority.host("hero").layersAt(room.authority.now() - seconds);
  expect(ago(0.4)).toMatchObject([{ content: { name: "walk" }, time: expect.closeTo(0), weight: 1 }]);
  expect(ago(0.1)).toMatchObject([{ content: { name: "walk" }, time: expect.closeTo(0.1) }]);
});
