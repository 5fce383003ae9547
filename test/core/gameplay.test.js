import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";

test("a gameplay marker fires once, whatever is sought or reversed", async () => {
  const { room, hero, ada } = await ownedRoom();
  const cast = hero.play("cast", { hold: true });
  await room.advance(0.8);
  cast.seek(0.1);
  await room.advance(1);
  cast.setSpeed(-1);
  await room.advance(2);
  expect(room.events.of("marker")).toMatchObject([{ name: "launch", authoritative: true }]);
  expect(ada.events.of("marker")[0]).toMatchObject({ id: room.events.of("marker")[0].id, authoritative: false });
});

test("a claim counts once on a line that repeats, and false ones say why", async () => {
  const { room, mine } = await ownedRoom({ network: { delay: 0.1, repeat: 0.8, reorder: 0.1 } });
  const slash = mine.play("slash");
  const early = slash.claim("hit");
  await room.advance(0.4);
  const claims = [early, slash.claim("hit", { target: "wolf" }), slash.claim("hit"), slash.claim("chain")];
  await room.advance(2);
  const outcomes = (await Promise.all(claims)).map(({ reason }) => reason);
  expect(outcomes).toEqual(["outside-window", undefined, "duplicate", "unknown-marker"]);
  expect(room.events.of("claim")).toMatchObject([{ client: "ada", payload: { target: "wolf" } }]);
});

test("the authority knows what was playing a moment ago", async () => {
  const { room, hero } = await ownedRoom();
  hero.play("wave");
  await room.advance(0.5);
  hero.play("idle");
  await room.advance(0.5);
  const now = room.authority.now();
  expect(hero.layersAt(now - 0.75)).toMatchObject([{ content: { name: "wave" }, time: near(0.25) }]);
  expect(() => hero.layersAt(now - 2)).toThrow(/history/);
});

test("honest claims get through on a line that loses one packet in ten", async () => {
  const { room, hero, mine } = await ownedRoom({ network: { delay: 0.2, jitter: 0.03, loss: 0.1 } });
  hero.play("slash", { loop: true });
  await room.advance(1.4);
  room.time.every(1, () => mine.track("base").claim("hit"));
  await room.advance(100.9);
  expect(room.events.of("claim")).toHaveLength(100);
});

test.each([
  ["waits for its marker", 0.2, () => {}],
  ["is for a playback since superseded", 0.45, (hero) => hero.play("idle")],
])("a claim that %s counts across a save", async (_, age, interrupt) => {
  const { room, hero, mine, ada } = await ownedRoom({ network: { delay: 0.01 } });
  hero.play("slash");
  await room.advance(age);
  const slash = mine.track("base");
  // Its picture runs ahead of the authority, as after a hitch.
  if (age < 0.4) ada.clockOffset += 0.2;
  else ada.network.set({ partitioned: true });
  const claim = slash.claim("hit");
  interrupt(hero);
  await room.advance(0.02);
  await room.advance(0.02);
  room.restart(room.authority.save());
  ada.network.set({ partitioned: false });
  ada.connect();
  await room.advance(4);
  expect([await claim, room.events.of("claim").length]).toEqual([{ ok: true }, 1]);
});

test("a window that one long frame skipped can still be claimed by its event", async () => {
  const { room, hero, ada } = await ownedRoom();
  const markers = [{ name: "parry", time: 0.5, duration: 0.05, kind: "claim" }];
  room.catalog.publish({ name: "guard", version: "1", duration: 2, markers });
  ada.replica.on("marker", (event) => event.playback.claim(event));
  hero.play("guard");
  await room.advance(0.45);
  room.time.stall(0.25);
  await room.advance(1);
  expect(room.events.of("claim")).toHaveLength(1);
});

test("the past of a paused or destroyed host is what it was", async () => {
  const { room, hero } = await ownedRoom();
  hero.play("wave");
  hero.queue("walk");
  await room.advance(0.2);
  hero.pause();
  await room.advance(0.2);
  hero.play("idle");
  await room.advance(0.2);
  hero.destroy();
  const namesAt = (ago) => hero.layersAt(room.authority.now() - ago).map(({ content }) => content.name);
  expect([0.5, 0.3, 0.1, 0].map(namesAt)).toEqual([["wave"], ["wave"], ["idle"], []]);
});
