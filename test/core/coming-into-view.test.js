// Coming into view is a join: what began before it is shown in phase, and is no news.
import { expect, test } from "vitest";
import { near, ownedRoom } from "./support.js";

const playMissable = (host) => host.play("wave", { lateBind: "replayOnce", missedAfter: 0.1 });

test("a host that is back in view before its leaving is acknowledged is a join", async () => {
  const { room, ada } = await ownedRoom();
  const far = room.authority.spawn("far", { group: "cave" });
  const screen = ada.show("far");
  ada.peer.watch(["cave"]);
  await room.advance(1);
  ada.network.up.set({ partitioned: true });
  ada.peer.watch([]);
  await room.advance(0.1);
  const wave = playMissable(far);
  await room.advance(0.4);
  ada.peer.watch(["cave"]);
  ada.network.up.set({ partitioned: false });
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "wave", time: near(wave.time, 2) }]);
  expect(ada.events.of("hostEntered").filter(({ hostId }) => hostId === "far")).toHaveLength(2);
});

test("a host that comes into view is a join, though later news of it arrives first", async () => {
  const { room, ada } = await ownedRoom();
  const far = room.authority.spawn("far", { group: "cave" });
  const screen = ada.show("far");
  const wave = playMissable(far);
  await room.advance(0.6);
  ada.network.down.intercept = () => undefined;
  ada.peer.watch(["cave"]);
  room.tick();
  ada.network.down.intercept = undefined;
  wave.setWeight(0.5);
  await room.advance(1);
  expect(screen.layers).toMatchObject([{ clip: "wave", time: near(wave.time, 2), weight: 0.5 }]);
});
