// Calls from inside a user's loader, evaluator or `authorize` leave the state whole.
import { expect, test } from "vitest";
import { localHost, ownedRoom } from "./support.js";

const loaded = () => new Promise((resolve) => setTimeout(resolve));

test("a play returns its own playback, though its loader plays another", async () => {
  const load = async (clip) => (clip.name === "wave" ? host.play("idle", { track: "face" }) : clip);
  const { host } = localHost({ load });
  expect(host.play("wave").clip.name).toBe("wave");
  await loaded();
  expect(host.track("face").clip.name).toBe("idle");
});

test("content is let go, though its loader commanded the playback", async () => {
  const load = async () => host.track("base").setWeight(0.5);
  const { host, at, replica } = localHost({ contentBudget: 0, load });
  host.play("wave");
  await loaded();
  at(1);
  expect(replica.metrics().contentBytes).toBeGreaterThan(0);
  host.destroy();
  at(2);
  expect(replica.metrics().contentBytes).toBe(0);
});

test("a prediction from inside a loader is the authority's playback, and ends with it", async () => {
  const { room, hero, ada, mine, screen } = await ownedRoom();
  let walk;
  ada.loader.onLoad = ({ clip }) => {
    if (clip.name === "wave") walk = mine.play("walk", { track: "legs", loop: true });
  };
  hero.play("wave");
  await room.advance(4);
  hero.track("legs").stop();
  await room.advance(1);
  expect([walk.state, screen.layers, ada.events.of("playAccepted").length]).toEqual(["done", [], 2]);
});

test("a play from inside an evaluator's check is shown", async () => {
  const { host, at, replica } = localHost();
  await replica.preload(["wave", "idle"]);
  let shown;
  host.attach({
    key: 1,
    check(clip) {
      if (clip.name !== "wave") return undefined;
      host.play("idle", { loop: true });
      return "no arms";
    },
    present: (layers) => (shown = layers.map(({ content }) => content.name)),
  });
  host.play("wave");
  at(0.1);
  at(0.2);
  expect(shown).toEqual(["idle"]);
});

test("a stop from inside an evaluator's check leaves nothing pending", async () => {
  const { replica, host, at } = localHost();
  const wave = host.play("wave");
  host.attach({ key: 1, present() {}, check: () => wave.stop(0) });
  await loaded();
  at(0.1);
  expect([wave.state, replica.metrics().pending]).toEqual(["done", 0]);
});

test("a save from inside authorize does not lose the request that is being decided", async () => {
  let saved;
  const authorize = () => {
    saved ??= room.authority.save();
    return true;
  };
  const { room, ada, mine } = await ownedRoom({ authorize });
  const plays = [mine.play("cast"), mine.play("wave", { track: "arms" })];
  ada.frame();
  await room.time.advance(0.051);
  room.restart(saved);
  ada.connect();
  await room.advance(4);
  expect(await Promise.all(plays.map((play) => play.confirmed))).toEqual([{ ok: true }, { ok: true }]);
});
