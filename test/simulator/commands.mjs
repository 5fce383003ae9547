import { PlayheadError } from "playhead";
import { BLEND_NAMES, CLIP_NAMES, CONTROL_NAMES, hasTarget, isGuarded } from "./clips.mjs";

const TRACKS = ["base", "base", "base", "arms", "face"];
/** Only endless clips at full weight play on this track, so its weights must always sum to 1. */
export const FULL_TRACK = "gait";
const MASKS = [{ include: ["@spine"] }, { include: ["@spine"], exclude: ["@head"], space: "model" }];
const REASONS = ["stun", "menu"];

/** A weight that carries a command's serial number to the authority. Exact as a 32-bit float. */
export const weightOf = (serial) => 0.5 + serial / 8192;
export const serialOf = (weight) => (weight - 0.5) * 8192;

/** A seed has one of these lists. In one with no cuts, any jump of a weight is a fault. */
export const FADES = { any: [0, 0.1, 0.3, 1.5], smooth: [0.3, 0.3, 0.6, 1.5] };

const target = (draw) => [draw.between(-5, 5), draw.between(0, 2), draw.between(-5, 5)];
const speed = (draw) => draw.pick([0, 0.25, 0.5, 1, 1, 1.5, 2, 6, -1, -0.5]);
const point = (draw, clip) => clip.points[0].at.map(() => draw.between(-1.5, 2.5));

function playOptions({ draw, serial, honest, fades }, clip) {
  const options = { track: draw.pick(TRACKS), weight: weightOf(serial) };
  const maybe = (probability, key, value) => {
    if (draw.chance(probability)) options[key] = value;
  };
  const mayCut = fades.includes(0);
  maybe(mayCut ? 0.5 : 1, "fadeIn", draw.pick(fades));
  maybe(mayCut ? 0.3 : 1, "fadeOut", draw.pick(fades));
  if (hasTarget(clip)) maybe(0.7, "target", target(draw));
  if (clip.control) return options;
  maybe(0.1, "mask", draw.pick(MASKS));
  maybe(0.1, "priority", 1);
  maybe(0.15, "hold", true);
  maybe(0.3, "lateBind", draw.pick(["replayOnce", "expireIfMissed"]));
  maybe(0.15, "missedAfter", draw.between(0, 0.6));
  if (clip.points) maybe(0.7, "blend", point(draw, clip));
  if (honest && isGuarded(clip) && !clip.clientMay) return options;
  maybe(0.5, "loop", draw.pick([true, true, true, 2, 3]));
  // A handle does not tell whether it is a ping-pong, so where gameplay counts on that, only the catalog says so.
  if (options.loop && !isGuarded(clip)) maybe(0.25, "pingPong", true);
  maybe(0.25, "speed", speed(draw));
  maybe(0.15, "from", draw.between(-0.3, 1.3) * clip.duration);
  if (!honest) maybe(0.05, "locked", true);
  if (!honest && !clip.points) maybe(0.1, "version", "1");
  return options;
}

const start = (weight, name, names, extra) => ({
  weight,
  draw(context) {
    const clip = context.catalog.get(context.draw.pick(names));
    return clip && { name, args: [clip.name, { ...playOptions(context, clip), ...extra?.(context.draw) }] };
  },
});

const crossfade = {
  weight: 4,
  draw({ draw, fades }) {
    const options = { track: FULL_TRACK, loop: true, fadeIn: draw.pick(fades), fadeOut: draw.pick(fades) };
    return { name: "play", args: [draw.pick(["idle", "walk", "run", "move"]), options] };
  },
};

const change = (weight, name, args, applies = () => true) => ({
  weight,
  draw({ draw, host, serial, fades }) {
    const playback = draw.pick(host.playbacks().filter(applies));
    return playback && { name, playback, args: args(draw, { clip: playback.clip, serial, fade: draw.pick(fades) }) };
  },
});

export const mayLoseWeight = ({ track }) => track !== FULL_TRACK;

const ALL = [...CLIP_NAMES, ...BLEND_NAMES];

export const COMMANDS = [
  start(8, "play", ALL),
  start(4, "play", ["attack", "combo", "pulse"]),
  start(2, "play", BLEND_NAMES),
  start(1, "play", ALL, () => ({ restart: false })),
  start(3, "play", ALL, (draw) => ({ delay: draw.between(0, 1.5) })),
  start(4, "queue", ALL),
  start(2, "play", CONTROL_NAMES, (draw) => ({ track: draw.pick(["face", "eyes"]) })),
  crossfade,
  change(4, "stop", (draw, { fade }) => [draw.chance(0.3) ? undefined : fade], mayLoseWeight),
  change(3, "seek", (draw, { clip }) => [draw.between(-0.2, 1.2) * clip.duration]),
  change(3, "setSpeed", (draw) => [speed(draw)]),
  change(2, "setWeight", (_, { serial, fade }) => [weightOf(serial), fade], mayLoseWeight),
  change(
    3,
    "setBlend",
    (draw, { clip, fade }) => [point(draw, clip), fade],
    ({ clip }) => clip.points,
  ),
  change(
    2,
    "setTarget",
    (draw, { fade }) => [target(draw), fade],
    ({ clip }) => hasTarget(clip),
  ),
  change(2, "finishLoop", () => [], mayLoseWeight),
  change(1, "pause", (draw) => [draw.pick(REASONS)]),
  change(
    2,
    "resume",
    (draw) => [draw.pick(REASONS)],
    ({ paused }) => paused,
  ),
];

/** Gives a command to a host of the authority, or with `player` to that replica's. */
export function give(world, host, { name, playback, args }, player) {
  const command = { host, name, playback, args };
  if (!player) world.emit("command", command);
  try {
    command.result = (playback ?? host)[name](...args);
  } catch (error) {
    // A full queue is refused at once.
    if (!(error instanceof PlayheadError && error.code === "limit")) throw error;
  }
  const target = playback ? `${host.id} ${playback.id}` : host.id;
  world.log?.(`${player?.id ?? "authority"} ${target} ${name} ${JSON.stringify(args)} ${command.result?.id ?? ""}`);
  if (player) world.emit("predicted", player, command);
  else world.emit("commanded", command);
  if (name === "queue") world.count("queues");
  if (name === "setBlend") world.count("blends");
  if (name === "setTarget") world.count("targets");
  if (name === "finishLoop") world.count("finished-loops");
  if (args[1]?.pingPong) world.count("ping-pongs");
  if (args[1]?.delay) world.count("delays");
  return command.result;
}

/** Draws one of the seed's commands and gives it. An honest client asks only for what it may have. */
export function giveAny(world, host, player, honest = player !== undefined) {
  const { draw, fades } = world;
  // Before its welcome a client has no catalog, but knows the names.
  const catalog = player?.replica.catalog ?? world.authority.catalog;
  const command = draw
    .weighted(world.commands)
    .draw({ draw, host, catalog, honest, fades, serial: world.nextSerial() });
  if (command) give(world, host, command, player);
}
