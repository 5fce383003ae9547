import { census, TestRoom } from "playhead/testing";
import { expect, test } from "vitest";

const catalog = [
  { name: "idle", version: "1", duration: 4 },
  { name: "attack", version: "1", duration: 1, markers: [{ name: "hit", time: 0.4, kind: "gameplay" }] },
];

test("a client on a bad line and a drifting clock shows what the authority plays", async () => {
  const room = new TestRoom({ catalog });
  const network = { delay: 0.1, jitter: 0.03, loss: 0.2, repeat: 0.2, reorder: 0.1 };
  const ada = room.join("ada", { network, drift: 1e-4 });
  const screen = ada.show("knight");
  room.authority.spawn("knight").play("idle", { loop: true });
  await room.advance(9);
  expect(screen.layers).toMatchObject([{ clip: "idle", cycle: 2, time: expect.closeTo(1, 1), weight: 1 }]);
  expect(ada.events.of("playAccepted")).toHaveLength(1);
  expect(ada.network.down.counts.lost).toBeGreaterThan(0);
});

test("an owner's prediction is answered, and times out in a partition", async () => {
  const room = new TestRoom({ catalog, authorize: () => true });
  room.authority.spawn("knight", { owner: "ada" });
  const ada = room.join("ada");
  await room.advance(2);
  const first = ada.replica.host("knight").play("attack");
  await room.advance(2);
  ada.network.set({ partitioned: true });
  const second = ada.replica.host("knight").play("attack");
  await room.advance(4);
  expect([await first.confirmed, await second.confirmed]).toMatchObject([{ ok: true }, { reason: "timeout" }]);
  expect(room.events.of("marker").map(({ name }) => name)).toEqual(["hit"]);
});

test("a download ends when the test says so", async () => {
  const room = new TestRoom({ catalog });
  const ada = room.join("ada", { loadDelay: Infinity });
  const screen = ada.show("knight");
  room.authority.spawn("knight").play("idle");
  await room.advance(2);
  expect(screen.layers).toEqual([]);
  ada.loader.finish("idle");
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "idle", time: expect.closeTo(3, 1) }]);
});

test("a frozen client gets no frames, and a frozen room no ticks", async () => {
  const room = new TestRoom({ catalog });
  const ada = room.join("ada");
  const screen = ada.show("knight");
  ada.frozen = room.frozen = true;
  room.authority.spawn("knight").play("attack");
  await room.advance(2);
  expect([screen.frames, room.events.all]).toEqual([[], []]);
  room.frozen = false;
  await room.advance(0);
  expect(room.events.of("marker")).toHaveLength(1);
});

test("a restart from a save keeps ids, and one from a bad save changes nothing", async () => {
  const room = new TestRoom({ catalog });
  const ada = room.join("ada");
  const { id } = room.authority.spawn("knight").play("idle", { loop: true });
  await room.advance(1);
  const before = room.authority;
  expect(() => room.restart(new Uint8Array(9))).toThrow(expect.objectContaining({ code: "bad-save" }));
  expect([room.authority === before, ada.connected]).toEqual([true, true]);
  room.restart(before.save());
  expect(ada.connected).toBe(false);
  ada.connect();
  await room.advance(2);
  expect(ada.replica.host("knight").track("base")).toMatchObject({ id, time: expect.closeTo(3, 1) });
});

test("a second client with the same id replaces the first", async () => {
  const room = new TestRoom({ catalog });
  const [first, second] = [room.join("ada"), room.join("ada")];
  await room.advance(1);
  expect([first.connected, first.closeReason, second.connected]).toEqual([false, "replaced", true]);
});

test("a census shows a host that was never destroyed", async () => {
  const room = new TestRoom({ catalog });
  const total = () => Object.values(census(room.authority)).reduce((sum, size) => sum + size);
  const empty = total();
  const host = room.authority.spawn("knight");
  await room.advance(1);
  expect(total()).toBeGreaterThan(empty);
  host.destroy();
  await room.advance(60);
  expect(total()).toBe(empty);
});

test("a bad rate is refused by its name", () => {
  expect(() => new TestRoom({ catalog, tickRate: 0 })).toThrow(/tickRate/);
  expect(() => new TestRoom({ catalog }).join("ada", { frameRate: -1 })).toThrow(/frameRate/);
  expect(() => new TestRoom({ catalog }).join("ada", { drift: -2 })).toThrow(/drift/);
});

test("a room with no catalog, or with one that was not awaited, is refused", () => {
  expect(() => new TestRoom()).toThrow(/options of TestRoom must be an object/);
  expect(() => new TestRoom({})).toThrow(/catalog must be a Catalog or a list of clips/);
  expect(() => new TestRoom({ catalog: Promise.resolve(catalog) })).toThrow(/needs an await/);
});

test("a client takes a view delay, and its screen records a control's target as it was on each frame", async () => {
  const room = new TestRoom({ catalog });
  room.catalog.publishControl({ name: "look", aim: { joints: ["@head"] } });
  const screen = room.join("ada", { viewDelay: 0.5 }).show("knight");
  const look = room.authority.spawn("knight").play("look", { target: [0, 0, 1] });
  await room.advance(3);
  look.setTarget([2, 0, 1], 1);
  await room.advance(1);
  expect(screen.history("look")[0].target).toEqual([0, 0, 1]);
  expect(screen.layers[0].target).toEqual([expect.closeTo(1, 2), 0, 1]);
});
