import { Authority, Replica } from "playhead";
import { expect, test } from "vitest";
import { LightReplica } from "../../bench/server/light-replica.mjs";
import { catalog } from "./support/world.js";

test("the server benchmark's light replica follows a whole one, and shows a change that it missed", () => {
  let now = 0;
  const nowSeconds = () => now;
  const authority = new Authority({ catalog, nowSeconds });
  const walk = authority.spawn("knight").play("walk", { loop: true });
  const [whole, light] = [Replica, LightReplica].map((Kind) => {
    const replica = new Kind({ load: async () => null, nowSeconds });
    const peer = authority.accept(Kind.name, { send: (packet) => link.receive(packet) });
    const link = replica.connect({ send: peer.receive });
    return { replica, peer };
  });
  const agreeAfter = (speed) => {
    walk.setSpeed(speed);
    for (let i = 0; i < 10; i++, now += 0.05)
      for (const side of [whole.replica, light.replica, authority]) side.update();
    expect(whole.replica.host("knight").track("base").speed).toBe(speed);
    return light.replica.hasExactly(authority.hosts());
  };
  expect([agreeAfter(2), agreeAfter(3)]).toEqual([true, true]);
  light.peer.close();
  expect(agreeAfter(4)).toBe(false);
});
