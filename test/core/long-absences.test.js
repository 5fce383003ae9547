import { expect, test } from "vitest";
import { clip, ownedRoom } from "./support.js";

/** How many of each event the client emits in the next ten seconds. */
async function countInTenSeconds(room, client, types) {
  const counts = () => types.map((type) => client.events.of(type).length);
  const before = counts();
  await room.advance(10);
  return counts().map((count, i) => count - before[i]);
}

const ABSENCES = {
  async "a restore from an older save"(room, ada) {
    const saved = room.authority.save();
    ada.disconnect();
    await room.advance(30);
    room.restart(saved);
  },
  async "a pause of the world that it did not hear of"(room, ada) {
    ada.disconnect();
    room.authority.pause();
    await room.advance(30);
    room.authority.resume();
  },
};

test.for(Object.keys(ABSENCES))("a loop that is put far back by %s emits its events again", async (absence) => {
  const { room, hero, ada } = await ownedRoom();
  const markers = [
    { name: "step", time: 0.25 },
    { name: "airborne", time: 0.5, duration: 0.2 },
  ];
  room.authority.catalog.publish(clip("hop", 1, { markers }));
  hero.play("hop", { loop: true });
  await room.advance(2);
  await ABSENCES[absence](room, ada);
  ada.connect();
  await room.advance(1.1);
  const types = ["loopPresented", "marker", "windowOpened", "windowClosed"];
  expect(await countInTenSeconds(room, ada, types)).toEqual([10, 20, 10, 10]);
});

test("a loop that is put back by a few seconds repeats no marker", async () => {
  const { room, hero, ada } = await ownedRoom();
  hero.play("walk", { loop: true });
  await room.advance(2);
  ada.disconnect();
  hero.pause();
  await room.advance(4);
  hero.resume();
  ada.connect();
  await room.advance(8);
  expect(ada.events.of("marker").map(({ cycle }) => cycle)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test.each([
  ["stopped", (hero) => hero.track("base").stop()],
  ["superseded", (hero) => hero.play("idle", { loop: true })],
])("a hidden tab learns that a playback was %s, though its tombstone is gone since", async (reason, cut) => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.play("wave");
  await room.advance(0.3);
  const { finished } = mine.track("base");
  ada.frozen = true;
  await room.advance(0.5);
  cut(hero);
  await room.advance(8);
  hero.play("idle", { track: "face" });
  await room.advance(1);
  ada.frozen = false;
  await room.advance(0.5);
  expect(await finished).toBe(reason);
  expect([ada.events.of(reason).length, ada.events.of("ended").length]).toEqual([1, 0]);
});

test("a tab that was hidden while its line was down hears no old marker", async () => {
  const { room, hero, ada } = await ownedRoom();
  hero.play("walk");
  await room.advance(0.2);
  ada.disconnect();
  ada.frozen = true;
  await room.advance(10);
  ada.frozen = false;
  await room.advance(0.1);
  expect(ada.events.of("firstPosePresented")).toHaveLength(1);
  expect(ada.events.of("marker")).toEqual([]);
});

test("a marker that grows old while it waits for a frame is dropped", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.play("cast");
  await room.advance(0.3);
  ada.frozen = true;
  await room.advance(1);
  mine.playbacks();
  await room.advance(60);
  ada.frozen = false;
  ada.frame();
  expect([ada.events.of("marker").length, ada.events.of("ended").length]).toEqual([0, 1]);
});

test("what is played after a hidden tab has joined is news to it", async () => {
  const { room, ada } = await ownedRoom();
  const far = room.authority.spawn("far", { group: "cave" });
  const screen = ada.show("far");
  ada.frozen = true;
  await room.advance(1);
  ada.peer.watch(["cave"]);
  await room.advance(3);
  far.play("cast");
  far.play("run", { track: "emote", lateBind: "replayOnce" });
  await room.advance(0.7);
  ada.frozen = false;
  await room.advance(2);
  expect([ada.events.of("marker").length, ada.events.of("ended").length]).toEqual([1, 2]);
  expect(screen.history("run")[0].time).toBeLessThan(0.1);
});

test("a late change of speed is no absence, however fast the loop was", async () => {
  const { room, hero, ada } = await ownedRoom({ network: { delay: 0.15 } });
  const walk = hero.play("walk", { loop: true, speed: 40 });
  await room.advance(2);
  walk.setSpeed(1);
  await room.advance(10);
  const ids = ada.events.of("marker").map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
  expect(ids.length).toBeGreaterThan(80);
});

test("a restore from an older save does not lengthen the wait for a replay", async () => {
  const { room, hero, ada, screen } = await ownedRoom({ client: { loadDelay: Infinity } });
  const saved = room.authority.save();
  await room.advance(30);
  hero.play("run", { lateBind: "replayOnce" });
  await room.advance(1);
  room.restart(saved);
  ada.connect();
  await room.advance(20);
  ada.loader.finish();
  await room.advance(1);
  expect(screen.history("run")).toEqual([]);
});
