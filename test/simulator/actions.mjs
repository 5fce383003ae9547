// What a game does in the ordinary way. An action returns false when it finds nothing to act on.
import { BLEND_NAMES, CLIP_NAMES, hasTarget, isGuarded, publishNext } from "./clips.mjs";
import { give, giveAny, mayLoseWeight, weightOf } from "./commands.mjs";
import { VIEW_DELAYS } from "./player.mjs";
import { GROUPS, HOSTS } from "./world.mjs";

const CLIENTS = ["ada", "bo", "cy", "di", "ed"];

const anyOwner = ({ draw, players }) => (draw.chance(0.85) ? draw.pick(players).id : undefined);
const anyGroup = ({ draw }) => (draw.chance(0.4) ? draw.pick(GROUPS) : undefined);
const anyHost = ({ draw, authority }) => authority.host(draw.pick(HOSTS));

export function spawnMissing(world) {
  for (const id of HOSTS.filter((id) => !world.authority.host(id))) {
    const options = { owner: anyOwner(world), group: anyGroup(world) };
    if (world.draw.chance(0.5)) options.data = { skin: world.draw.whole(1, 99), title: id };
    world.log?.(`authority spawns ${id} ${JSON.stringify(options)}`);
    world.authority.spawn(id, options);
  }
}

export function joinNext(world) {
  const id = CLIENTS.find((id) => !world.players.some((player) => player.id === id));
  if (!id) return false;
  world.join(id).watch(world.draw.some(GROUPS));
}

function onHost(name, args) {
  return (world) => {
    const host = anyHost(world);
    if (!host) return false;
    give(world, host, { name, args: args(world) });
  };
}

function ownedHost({ draw }, player) {
  return player.client.frozen ? undefined : draw.pick(player.replica.hosts().filter((host) => host.owned));
}

/** The arguments of each setter that applies to the playback, for a value in [0, 1]. */
function settersOf(world, playback) {
  const { clip } = playback;
  const fade = world.draw.pick(world.fades.slice(0, 2));
  const maySteer = !isGuarded(clip) || clip.clientMay;
  return Object.entries({
    setSpeed: maySteer && ((value) => [0.5 + value]),
    seek: maySteer && clip.duration > 0 && ((value) => [value * clip.duration]),
    setWeight: mayLoseWeight(playback) && (() => [weightOf(world.nextSerial()), fade]),
    setBlend: clip.points && ((value) => [clip.points[0].at.map((_, axis) => 2 * value - axis), fade]),
    setTarget: hasTarget(clip) && ((value) => [[value, 1, 2 - value], fade]),
  }).filter(([, args]) => args);
}

/** Calls one setter on each frame of a fast screen, as a game does that follows a stick or a mouse. */
function burst(world, player) {
  const { draw } = world;
  const host = ownedHost(world, player);
  const playback = host && draw.pick(host.playbacks());
  const [name, args] = (playback && draw.pick(settersOf(world, playback))) ?? [];
  if (!name) return false;
  const [calls, rate, phase] = [draw.whole(2, 25), draw.pick([30, 60, 144]), draw.between(0, 6)];
  for (let call = 1; call <= calls; call++) {
    world.later(call / rate, () => {
      if (player.gone) return;
      const command = { name, playback, args: args(0.5 + Math.sin(phase + call / 9) / 2) };
      give(world, host, command, player);
      if (call === calls) world.emit("burst", player, command);
    });
  }
}

/** Always drawn: without them nothing plays. */
export const BASIC_ACTIONS = [
  {
    kind: "commands",
    weight: 30,
    run(world) {
      const host = anyHost(world);
      return host ? giveAny(world, host) : false;
    },
  },
  {
    kind: "predictions",
    weight: 60,
    run(world, player) {
      const host = ownedHost(world, player);
      if (!host) return false;
      do giveAny(world, host, player);
      while (world.draw.chance(0.25));
    },
  },
];

export const ACTIONS = [
  { kind: "joins", weight: 1, run: joinNext },
  {
    kind: "interest-changes",
    weight: 3,
    run(world, player) {
      player.watch(world.draw.some(GROUPS));
      world.log?.(`${player.id} watches [${player.groups}]`);
    },
  },
  { kind: "interest-changes", weight: 2, run: onHost("setGroup", (world) => [anyGroup(world)]) },
  { kind: "owner-changes", weight: 1, run: onHost("setOwner", (world) => [anyOwner(world)]) },
  {
    kind: "respawns",
    weight: 1.5,
    run(world) {
      const [host, model] = [anyHost(world), anyHost(world)];
      if (!host) return false;
      give(world, host, { name: "destroy", args: [] });
      if (model && model !== host && world.draw.chance(0.4)) give(world, model, { name: "clone", args: [host.id] });
      else world.later(world.draw.pick([0, 0.05, 1]), () => spawnMissing(world));
    },
  },
  {
    kind: "pauses",
    weight: 1,
    run(world) {
      const host = anyHost(world);
      if (!host) return false;
      const everything = world.draw.chance(0.3);
      const reason = `cutscene ${world.nextSerial() % 4}`;
      const command = (name) => {
        world.log?.(`authority ${name}s ${everything ? "the world" : host.id}`);
        world.emit("pause", everything ? HOSTS : [host.id]);
        (everything ? world.authority : world.authority.host(host.id))?.[name](reason);
      };
      command("pause");
      world.later(world.draw.between(0.05, 1.5), () => command("resume"));
    },
  },
  {
    kind: "publishes",
    weight: 2,
    run(world) {
      const name = world.draw.pick([...CLIP_NAMES, ...BLEND_NAMES]);
      world.log?.(`authority publishes ${name}`);
      publishNext(world.authority.catalog, name);
    },
  },
  {
    kind: "swaps",
    weight: 5,
    run(world, player) {
      const { draw } = world;
      const hostId = draw.pick(HOSTS);
      const key = draw.pick(["plain", "plain", "armoured", "legless", undefined]);
      world.log?.(`${player.id} ${hostId} mesh ${key}`);
      if (key) player.attach(hostId, key, key === "legless" ? "walk" : undefined);
      else player.detach(hostId);
    },
  },
  {
    kind: "preloads",
    weight: 0.5,
    run: (world, player) =>
      void world.emit("preload", player, player.replica.preload(world.draw.some(CLIP_NAMES, 0.2))),
  },
  { kind: "setter-bursts", weight: 8, run: burst },
  {
    kind: "view-delays",
    weight: 2,
    run(world, player) {
      const { draw } = world;
      const hostId = draw.chance(0.5) ? draw.pick(HOSTS) : undefined;
      const seconds = hostId && draw.chance(0.3) ? undefined : draw.pick(VIEW_DELAYS);
      world.log?.(`${player.id} delays ${hostId ?? "its view"} by ${seconds}`);
      player.setViewDelay(seconds, hostId);
    },
  },
];
