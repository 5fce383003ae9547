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
