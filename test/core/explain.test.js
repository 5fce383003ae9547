import { explain } from "playhead";
import { expect, test } from "vitest";
import { ownedRoom } from "./support.js";

const throwing = {
  key: 1,
  present() {
    throw new Error("no bones");
  },
};

test.each([
  ["showing", /^`idle` is playing$/, ({ hero }) => hero.play("idle")],
  ["idle", /Nothing is playing/, () => {}],
  ["idle", /"cast" was refused \(denied/, ({ mine }) => mine.play("cast", { speed: 3 })],
  ["idle", /disposed of/, ({ ada }) => ada.replica.dispose()],
  ["hidden", /not in view/, ({ hero }) => hero.destroy()],
  ["waiting", /starts in 4\.0 s/, ({ hero }) => hero.play("idle", { delay: 5 })],
  ["waiting", /no evaluator is attached/, ({ hero, mine }) => [mine.detach(), hero.play("idle")]],
  ["hidden", /has weight 0/, ({ hero }) => hero.play("idle", { weight: 0 })],
  ["showing", /speed is 0/, ({ hero }) => hero.play("idle", { speed: 0 })],
  ["showing", /paused for `menu`/, ({ hero }) => hero.play("idle").pause("menu")],
  ["showing", /host or the whole world is paused/, ({ hero }) => [hero.play("idle"), hero.pause()]],
  ["hidden", /paused on this machine/, ({ hero, mine }) => [hero.play("idle"), mine.pause()]],
  ["hidden", /pose interval/, ({ hero, mine }) => [hero.play("idle"), mine.setPoseInterval(Infinity)]],
  ["hidden", /throws: no bones/, ({ hero, mine }) => [hero.play("idle"), mine.attach(throwing)]],
  ["hidden", /skeleton: no tail/, ({ hero, ada }) => [hero.play("idle"), ada.show("hero", { check: () => "no tail" })]],
  ["hidden", /covered by `wave`/, ({ hero }) => [hero.play("idle"), hero.play("wave", { track: "t", priority: 1 })]],
])("%s: %s", async (status, words, arrange) => {
  const scene = await ownedRoom();
  arrange(scene);
  await scene.room.advance(1);
  expect(explain(scene.mine)[0]).toEqual({ track: "base", status, sentence: expect.stringMatching(words) });
});

test("a download that fails", async () => {
  const { room, hero, ada, mine } = await ownedRoom({ client: { loadDelay: Infinity } });
  ada.loader.onLoad = (load) => load.fail(new Error("404"));
  hero.play("wave");
  await room.advance(1);
  expect(explain(mine)[0].sentence).toMatch(/^`wave` has waited 0\.9 s for its download, which failed twice: 404$/);
});

test("a replica that gets no frames", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  hero.play("idle", { loop: true });
  await room.advance(1);
  ada.frozen = true;
  await room.advance(2);
  expect(explain(mine)[0].sentence).toMatch(/update\(\) is not being called/);
});
