import { Catalog, combineModels } from "playhead";
import { openRecording, record } from "playhead/recording";
import { expect, test } from "vitest";
import { clip, ownedRoom, refusal } from "./support.js";

const modelOf = (label, ...names) => ({
  catalog: new Catalog(names.map((name) => clip(name, 1))),
  load: async ({ name }) => `${name} of ${label}`,
});

test("combined models load each clip from its own model, and a control that is published later", async () => {
  const { catalog, load } = combineModels([modelOf("knight", "a"), modelOf("wolf", "b")]);
  catalog.publishControl({ name: "smile", morph: "smile" });
  const loads = catalog.names().map((name) => load(catalog.get(name)));
  expect(await Promise.all(loads)).toEqual(["a of knight", "b of wolf", "smile of knight"]);
  expect(() => combineModels([modelOf("knight", "a"), modelOf("wolf", "a")])).toThrow(
    refusal("bad-argument", /"a".*prefix/),
  );
});

test("a host's data is cloned, saved, sent and recorded, for each time that its id is spawned", async () => {
  const { room, ada } = await ownedRoom();
  const chunks = [];
  const recorder = record(room.authority, (chunk) => chunks.push(chunk));
  for (const model of ["wolf", "bear"]) {
    room.authority.host("pet")?.destroy();
    room.authority.spawn("pet", { data: { model } }).play("idle");
    await room.advance(1);
  }
  recorder.stop();
  const recording = openRecording(Buffer.concat(chunks));
  expect([0.5, 1.5].map((time) => recording.dataOf("pet", time))).toEqual([{ model: "wolf" }, { model: "bear" }]);
  expect(ada.events.of("hostEntered").map(({ data }) => data?.model)).toEqual([undefined, "wolf", "bear"]);
  room.authority.host("pet").clone("twin");
  room.restart(room.authority.save());
  expect(room.authority.host("twin").data).toEqual({ model: "bear" });
});

test("a host of a restarted authority is another host, and one of a restored authority is the same", async () => {
  const { room, ada } = await ownedRoom();
  const comings = async (saved) => {
    room.restart(saved);
    if (!saved) room.authority.spawn("hero", { data: "new" });
    ada.connect();
    await room.advance(2);
    return ada.events.of("hostEntered").map(({ data }) => data);
  };
  for (let i = 0; i < 2; i++) expect(await comings(room.authority.save())).toEqual([undefined]);
  expect(await comings()).toEqual([undefined, "new"]);
});
