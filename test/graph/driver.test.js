import { defineGraph } from "playhead/graph";
import { expect, test } from "vitest";
import { drivenRoom, heroTracks, STANDING } from "./support.js";

test("a state has its track's defaults, unless it says otherwise", async () => {
  const { room, host, driver } = await drivenRoom({ delay: 0.01 });
  driver.send("jump");
  driver.send("attack");
  await room.advance(0.04);
  expect(host.track("base").weight).toBeCloseTo(0.8, 1);
  expect(host.track("arms").weight).toBeCloseTo(0.4, 1);
});

test("a transition with `on` and `when` needs both, and its event waits for the input", async () => {
  const { room, driver, input } = await drivenRoom();
  await room.advance(0.2);
  expect(driver.state("base")).toBe("move");
  input.mana = false;
  await room.advance(0.1);
  expect(driver.send("cast")).toBe(false);
  input.mana = true;
  await room.advance(0.05);
  expect(driver.lastTransition).toMatchObject({ track: "base", from: "move", to: "cast", event: "cast" });
});

test("a blend moves over `inputFade` and arrives, after which nothing more is asked", async () => {
  const { room, ada, host, mine, input, refusals } = await drivenRoom();
  Object.assign(input, { speed: 4, gaze: 1 });
  await room.advance(0.06);
  expect(mine.track("base").blend[0]).toBeCloseTo(2, 0);
  await room.advance(0.6);
  expect([host.track("base").blend, host.track("eyes").target]).toEqual([[4], [1, 1.5, 2]]);
  expect([ada.replica.metrics().pendingRequests, refusals()]).toEqual([0, []]);
});

test("a track with `startWhile` stays empty after a death, and starts again after the revival", async () => {
  const { room, server, driver, refusals } = await drivenRoom();
  server.send("die");
  await room.advance(2);
  expect([server.state("eyes"), driver.state("eyes")]).toEqual([null, null]);
  server.send("respawn");
  await room.advance(1);
  expect([server.state("eyes"), refusals()]).toEqual(["look", []]);
});

test("each track sees what the event did to the earlier ones, and a state's root motion is the same everywhere", async () => {
  const { room, host, mine, driver, refusals } = await drivenRoom();
  driver.send("roll");
  expect([driver.state("base"), driver.state("eyes")]).toEqual(["roll", null]);
  await room.advance(2);
  expect(host.takeRootMotion().z).toBeCloseTo(2, 3);
  expect(mine.takeRootMotion().z).toBeCloseTo(2, 3);
  expect(refusals()).toEqual([]);
});

test("a ring of `next`s goes round for ever", async () => {
  const { room, played, refusals } = await drivenRoom();
  await room.advance(3);
  expect(played("face").slice(0, 10).join(" ")).toBe("stare blink ".repeat(5).trim());
  expect(refusals()).toEqual([]);
});

test("a ring that ran out while its driver got no frames starts again, and is not refused", async () => {
  const { room, driver, input, stopDriving, refusals } = await drivenRoom();
  stopDriving();
  while (driver.state("face") !== null) await room.advance(0.05);
  driver.update(input);
  await room.advance(0.5);
  expect([driver.state("face"), refusals()]).toEqual(["stare", []]);
});

test("on an owned host the authority's `update` takes only `authorityOnly` transitions", async () => {
  const tracks = heroTracks();
  tracks.base.transitions.push({ from: "*", to: "die", when: (input) => input.health === 0, authorityOnly: true });
  const { room, host, server, played } = await drivenRoom({ tracks });
  server.update({ ...STANDING, grounded: false, speed: 3 });
  expect([server.state("base"), host.track("base").blend]).toEqual(["move", [0]]);
  server.update({ ...STANDING, health: 0 });
  await room.advance(1);
  expect(played("base")).toEqual(["move", "die"]);
});

test("an owner does not start a guarded state beside another, and so is not refused", async () => {
  const { room, driver, refusals, played } = await drivenRoom();
  driver.send("cast");
  expect(driver.send("attack")).toBe(false);
  await room.advance(0.95);
  driver.send("attack");
  await room.advance(1);
  expect([played("arms"), refusals()]).toEqual([["slash1"], []]);
});

test("a play that is sure to be refused is asked once in a round trip, and not on every frame", async () => {
  const transitions = [{ from: "*", to: "fall", when: () => true }];
  const { room, host, refusals } = await drivenRoom({
    tracks: { base: { states: { fall: { loop: true } }, transitions } },
  });
  host.play("taunt", { locked: true });
  await room.advance(1.2);
  expect(refusals().length).toBeGreaterThan(0);
  expect(refusals().length).toBeLessThan(7);
});

test("a driver on another's host only reads, and shows the past under a view delay", async () => {
  const { graph, room, driver } = await drivenRoom();
  const bo = room.join("bo", { viewDelay: 0.5 });
  const watcher = graph.drive(bo.replica.host("hero"));
  await room.advance(2);
  driver.send("roll");
  await room.advance(0.4);
  watcher.update({ ...STANDING, grounded: false });
  expect([watcher.send("attack"), watcher.state("base")]).toEqual([false, "move"]);
  await room.advance(0.2);
  expect([watcher.state("base"), bo.events.of("refused")]).toEqual(["roll", []]);
});

test.for([
  [/no option "fadin".*"fadeIn"/, ({ base }) => Object.assign(base.states.jump, { fadin: 1 })],
  [/no option "track"/, ({ base }) => Object.assign(base.defaults, { track: "legs" })],
  [/needs `on` or `when`/, ({ base }) => base.transitions.push({ from: "move", to: "jump" })],
  [/no state "mvoe".*"move"/, ({ eyes }) => Object.assign(eyes, { startWhile: { base: ["mvoe"] } })],
  [/no state "toString"/, ({ base }) => Object.assign(base, { start: "toString" })],
  [/no clip "tuant".*"taunt"/, ({ arms }) => Object.assign(arms.states, { tuant: {} })],
  [/no window "hit".*"chain"/, ({ arms }) => Object.assign(arms.transitions[1], { during: "hit" })],
  [/"fall" never ends/, ({ base }) => Object.assign(base.states.fall, { next: "land" })],
  [/"jump" has a `blend`, but is no blend space/, ({ base }) => Object.assign(base.states.jump, { blend: () => [0] })],
  [/state "die".*fadeIn must be 0 or more/, ({ base }) => Object.assign(base.states.die, { fadeIn: -1 })],
])("a mistake is refused by the first update: %s", async ([message, spoil]) => {
  const { room } = await drivenRoom({ tracks: {} });
  const tracks = heroTracks();
  spoil(tracks);
  expect(() => defineGraph(tracks).drive(room.authority.spawn("other")).update(STANDING)).toThrow(message);
});

test("a wrong event or track is refused with the nearest", async () => {
  const { driver } = await drivenRoom();
  expect(() => driver.send("atack")).toThrow(/no event "atack".*"attack"/);
  expect(() => driver.state("amrs")).toThrow(/no track "amrs".*"arms"/);
});
