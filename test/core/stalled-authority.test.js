import { Authority, Replica } from "playhead";
import { expect, test } from "vitest";
import { makeCatalog } from "./support.js";

test("an authority does not take its own stall for a slow line", () => {
  let now = 0;
  const nowSeconds = () => now;
  const authority = new Authority({ catalog: makeCatalog(), nowSeconds });
  const walks = Array.from({ length: 1000 }, (_, i) => authority.spawn(`h${i}`).play("walk", { loop: true }));
  const replica = new Replica({ load: async () => null, nowSeconds });
  const [up, down] = [[], []];
  const peer = authority.accept("bo", { send: (packet) => down.push(packet) });
  const link = replica.connect({ send: (packet) => up.push(packet) });
  const tick = (seconds) => {
    now += seconds;
    for (const packet of up.splice(0)) peer.receive(packet);
    authority.update();
    for (const packet of down.splice(0)) link.receive(packet);
    replica.update();
  };
  const upToDateAfter = (seconds, speed) => {
    for (const walk of walks) walk.setSpeed(speed);
    tick(seconds);
    return replica.hosts().filter((host) => host.track("base").speed === speed).length;
  };
  for (let i = 0; i < 20; i++) tick(0.05);
  expect(upToDateAfter(0.05, 2)).toBe(1000);
  // The acknowledgement of that change waits out the stall.
  now += 0.4;
  replica.update();
  tick(3);
  expect(upToDateAfter(0.05, 3)).toBe(1000);
});
