import { expect, test } from "vitest";
import { drivenRoom, heroTracks } from "./support.js";

const { defaults: SWING } = heroTracks().arms;
const swing = (mine, name, more) => mine.play(name, { ...SWING, track: "arms", ...more });

test.for([
  ['Cannot play "slash3" on track "arms": no transition leads there from the empty track', (m) => swing(m, "slash3")],
  ["its `weight` is not the state's", (mine) => swing(mine, "slash1", { weight: 0 })],
  ["only the authority enters that state", (mine) => mine.play("die", { hold: true, fadeIn: 0.1 })],
  ["the graph has no such track", (mine) => mine.play("taunt", { track: "emote" })],
  ['no transition leads there from "move"', (mine) => mine.play("move", { loop: true, fadeIn: 0.1 })],
  ["a driver never does that", (mine) => mine.track("base").setSpeed(2)],
  ["its fade is not the state's `inputFade`", (mine) => mine.track("base").setBlend([1], 100)],
  ["no transition empties that track", (mine) => mine.track("base").stop()],
])("a denial says why: %s", async ([reason, ask]) => {
  const { room, mine, stopDriving, refusals } = await drivenRoom();
  stopDriving();
  ask(mine);
  await room.advance(0.3);
  expect(refusals()).toEqual([expect.stringContaining(reason)]);
});

test("a client that never queues a `next` gets to `start` no sooner", async () => {
  const { room, mine, stopDriving, refusals, played } = await drivenRoom();
  stopDriving();
  mine.play("roll", { fadeIn: 0.1 });
  await room.advance(0.85);
  mine.play("move", { loop: true, fadeIn: 0.1 });
  await room.advance(0.6);
  expect([played("base"), refusals().length]).toEqual([["move", "roll"], 1]);
});

test("a play that the game refuses after the graph allowed it leaves nothing behind", async () => {
  let stamina = 0;
  const wrap = (authorize) => (request) => {
    const verdict = authorize(request);
    return verdict === true && request.clip.name === "jump" && stamina === 0 ? { deny: "tired" } : verdict;
  };
  const { room, driver, refusals, played } = await drivenRoom({ wrap });
  driver.send("jump");
  await room.advance(0.5);
  expect([refusals(), driver.state("base")]).toEqual([["tired", expect.stringMatching(/queue "fall"/)], "move"]);
  stamina = 1;
  driver.send("jump");
  await room.advance(0.3);
  expect(played("base")).toEqual(["move", "jump", "fall"]);
});

/** Gives three blows half a second apart, none of which arrives until the last has been given. */
async function holdBackCombo(setting) {
  const { room, ada, driver } = setting;
  ada.network.up.set({ partitioned: true });
  for (const wait of [0, 0.5, 0.5]) {
    await room.advance(wait);
    expect(driver.send("attack")).toBe(true);
  }
  ada.network.up.set({ partitioned: false });
}

test("held-back blows land no closer than their windows allow, and each claim counts", async () => {
  const setting = await drivenRoom();
  const { room, ada, refusals } = setting;
  ada.replica.on("marker", (marker) => marker.kind === "claim" && marker.playback.claim(marker));
  await holdBackCombo(setting);
  await room.advance(3);
  const [first, second, third] = room.events.of("marker").map(({ at }) => at);
  expect(second - first).toBeCloseTo(0.45, 3);
  expect(third - second).toBeCloseTo(0.45, 3);
  expect([room.events.of("claim").length, refusals()]).toEqual([3, []]);
});

test("a request that waits when the room is saved is decided by the restored authority", async () => {
  const setting = await drivenRoom({ delay: 0.03 });
  const { room, ada, refusals, played } = setting;
  await holdBackCombo(setting);
  await room.advance(0.12);
  expect(played("arms")).toEqual(["slash1"]);
  room.restart(room.authority.save());
  ada.connect();
  await room.advance(3);
  const hits = room.events.of("marker");
  expect([hits.map(({ playback }) => playback.clip.name), refusals()]).toEqual([["slash1", "slash2", "slash3"], []]);
  expect(hits[1].at - hits[0].at).toBeGreaterThan(0.449);
});

test("a blow cannot be chained from a swing that a roll has left behind", async () => {
  const { room, ada, mine, stopDriving, refusals } = await drivenRoom();
  stopDriving();
  ada.network.up.set({ partitioned: true });
  swing(mine, "slash1");
  await room.advance(1);
  mine.play("roll", { fadeIn: 0.1 });
  ada.network.up.set({ partitioned: false });
  await room.advance(0.3);
  swing(mine, "slash2");
  await room.advance(2);
  expect(refusals()).toEqual([expect.stringMatching(/play "slash2"/)]);
});
