import fc from "fast-check";

// Durations, places and waits are uneven, so that no two things fall on one instant, where the rules allow either order.
export const CLIPS = { idle: 3.0137, walk: 1.2173, wave: 0.7319, die: 1.9031 };
/** A blend space has the first at 0 and the second at 1. */
export const BLEND = { name: "move", clips: ["idle", "walk"] };
export const HOSTS = ["knight", "mage"];
export const TRACKS = ["base", "arms"];

const of = fc.constantFrom;
const host = of(...HOSTS);
const track = of(...TRACKS);
const clip = of(...Object.keys(CLIPS), BLEND.name);
const fade = of(0, 0.2, 1);
const speed = of(1, 0.5, 2, -1, 0);
const reason = of("menu", "stun");

const options = (more) =>
  fc.record(
    {
      track,
      loop: of(true, false, 2),
      speed,
      weight: of(1, 0.5),
      fadeIn: fade,
      fadeOut: fade,
      hold: fc.boolean(),
      lateBind: of("phaseAligned", "replayOnce", "expireIfMissed"),
      missedAfter: of(0.03, 0.52),
      ...more,
    },
    { requiredKeys: ["track"], noNullPrototype: true },
  );

const step = (weight, type, fields) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...fields }, { noNullPrototype: true }),
});
const command = (weight, name, value) => step(weight, "command", { host, track, name: fc.constant(name), value, fade });

export const steps = fc.array(
  fc.oneof(
    step(8, "play", { host, clip, options: options({ restart: fc.boolean() }) }),
    step(2, "play", { host, clip, options: options({ delay: of(0.3331, 1.1113) }) }),
    step(2, "queue", { host, clip, options: options() }),
    command(3, "stop", fade),
    command(2, "seek", of(0.1117, 0.6131)),
    command(2, "setSpeed", speed),
    command(1, "setWeight", of(0.25, 1)),
    command(2, "setBlend", of([0], [0.25], [1])),
    command(1, "pause", reason),
    command(1, "resume", reason),
    step(1, "pause", { host: of(...HOSTS, "world"), name: of("pause", "resume"), reason }),
    step(1, "respawn", { host }),
    step(1, "clone", { host }),
    step(1, "publish", { clip }),
    step(4, "attach", { host, key: of("plain", "armoured", "legless") }),
    step(1, "detach", { host }),
    step(6, "load", { index: fc.nat(5), ending: of("finish", "finish", "fail") }),
    step(8, "wait", { seconds: of(0, 0.05, 0.3, 1) }),
  ),
  { maxLength: 60, size: "max" },
);
