// What the golden files tell of. They were written once, from this story, and are never written again.
import { Authority, Replica } from "playhead";
import { makeCatalog } from "./support.js";

/** Runs and connection tags are random, and recorded packets are taken only under the tag that they were sent with. */
function withRandomBytes(value, make) {
  const { getRandomValues } = crypto;
  crypto.getRandomValues = (array) => array.fill(value);
  try {
    return make();
  } finally {
    crypto.getRandomValues = getRandomValues;
  }
}

export const TICKS = 40;
export const timeOf = (tick) => tick / 20;

export function makeAuthority(nowSeconds) {
  return withRandomBytes(7, () => new Authority({ catalog: makeCatalog(), nowSeconds, authorize: () => true }));
}

export function makeReplica(nowSeconds) {
  return withRandomBytes(9, () => new Replica({ load: async (clip) => clip, nowSeconds }));
}

/** The server's commands, by tick. Between them they use every field of a playback. */
export const SERVER = {
  0(authority) {
    authority.spawn("hero", { owner: "ada" });
    authority.spawn("ghost").play("idle");
    authority.spawn("wolf", { group: "forest" }).play("cast", { loop: true });
    authority.spawn("dörr").play("wave", { speed: -0.5, from: 0.5, hold: true, locked: true, weight: 0.75 });
  },
  6(authority) {
    const crowd = authority.spawn("crowd");
    const layering = { track: "arms", priority: 2, additive: true, mask: { include: ["spine"] } };
    crowd.play("wave", { ...layering, loop: 3, lateBind: "replayOnce", missedAfter: 0.5, fadeOut: 0.3 });
    crowd.play("idle", { loop: true });
  },
  10(authority) {
    const crowd = authority.host("crowd");
    crowd.play("move", { loop: true, fadeIn: 4, blend: [1.5] });
    crowd.track("arms").seek(1);
    crowd.queue("run", { track: "arms" });
    crowd.play("pose", { track: "later", delay: 60 });
    authority.host("ghost").destroy();
  },
  20: (authority) => authority.host("crowd").track("arms").pause("menu"),
  30: (authority) => authority.host("crowd").pause(),
};

/** The owner's commands, by tick: every kind of request. */
export const CLIENT = {
  10(hero) {
    hero.play("slash", { track: "arms" });
    hero.play("move", { loop: true }).setBlend([2], 0.1);
    hero.queue("cast", { track: "arms", speed: 9 });
  },
  18: (hero) => hero.track("arms").claim("hit", { target: "wolf" }),
  20(hero) {
    const move = hero.track("base");
    move.seek(0.25);
    move.setSpeed(0.1);
    move.setWeight(0.5, 0.2);
    move.pause("a");
    move.resume("a");
    hero.track("arms").stop(5);
  },
};
