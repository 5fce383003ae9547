import { ACTIONS, BASIC_ACTIONS, joinNext, spawnMissing } from "./actions.mjs";
import { CHEATS } from "./cheats.mjs";
import { differenceFromAuthority, readAuthority } from "./checks/convergence.mjs";
import { CHECKS } from "./checks/index.mjs";
import { travels } from "./clips.mjs";
import { COMMANDS, FULL_TRACK, give } from "./commands.mjs";
import { withSeededCrypto } from "./draw.mjs";
import { FAULTS, reload } from "./faults.mjs";
import { HOSTS, World } from "./world.mjs";

const STEP = 0.1;
const STORM_SECONDS = 20;
/** Generous, since a load that has failed often may be backing off for long. */
const CONVERGE_SECONDS = 40;

/** Every kind that `runSeed` counts, in the order of the report. */
export const KINDS = [
  ...new Set([
    ...["lost", "repeated", "reordered", "reliable-lines", "drifts", "slow-loads", "failed-loads", "denials"],
    ...[...FAULTS, ...CHEATS, ...ACTIONS, ...BASIC_ACTIONS].map(({ kind }) => kind),
    ...["delays", "queues", "blends", "targets", "ping-pongs", "finished-loops", "windows", "hits", "claims"],
    ...["last-frames", "last-values", "distances"],
  ]),
];

/**
 * Runs one seed: two storms of commands and faults, each followed by a calm, and then the end of every host.
 * Resolves to `{ violation, counts }`. `plant` may put a bug into the world first, and returns what takes it out.
 */
export function runSeed(seed, { trace, plant } = {}) {
  return withSeededCrypto(seed, async () => {
    const world = new World(seed, trace);
    const unplant = plant?.(world);
    try {
      await live(world);
    } catch (error) {
      world.fail("errors", `thrown: ${error?.stack ?? error}`);
    } finally {
      unplant?.();
    }
    for (const player of [...world.players]) player.leave();
    return { violation: world.violation, counts: world.counts };
  });
}

async function live(world) {
  const { draw } = world;
  for (const install of CHECKS) install(world);
  world.emit("authority", world.authority);
  // Each seed leaves out some of what can happen, so that the rest happens in depth.
  world.commands = [COMMANDS[0], ...draw.some(COMMANDS.slice(1), 0.75)];
  const actions = [...BASIC_ACTIONS, ...draw.some([...ACTIONS, ...FAULTS, ...CHEATS], draw.pick([0.3, 0.6, 0.9]))];
  for (let i = 0; i < 3; i++) joinNext(world);
  spawnMissing(world);

  const first = draw.between(0.3, 0.7) * STORM_SECONDS;
  for (const seconds of [first, STORM_SECONDS - first]) {
    await storm(world, actions, seconds);
    await calm(world);
    await rest(world);
  }
  await strike(world);
  await empty(world);
}

async function run(world, seconds, until) {
  for (let left = seconds; left > 0 && !world.violation; left -= STEP) {
    world.time.advanceSync(STEP);
    await world.time.advance(0);
    world.emit("step");
    if (until?.()) return true;
  }
  return false;
}

async function storm(world, actions, seconds) {
  const { draw, time } = world;
  const waiting = new Set();
  world.later = (delay, task) => {
    waiting.add(task);
    time.after(delay, () => waiting.delete(task) && task());
  };
  const rate = draw.pick([5, 10, 20]);
  const act = () => {
    if (world.calm) return;
    const action = draw.weighted(actions);
    const player = draw.pick(world.players);
    if (!BASIC_ACTIONS.includes(action)) world.log?.(`-- ${action.kind} (${player.id})`);
    if (action.run(world, player) !== false) world.count(action.kind);
    world.later(draw.between(0, 2 / rate), () => act());
  };
  if (world.calm) for (const player of world.players) player.drawLine();
  world.calm = false;
  act();
  await run(world, seconds);
  world.calm = true;
  for (const task of waiting) {
    waiting.delete(task);
    task();
  }
}

async function calm(world) {
  world.log?.("-- calm");
  for (const player of world.players.filter(({ forged }) => forged)) reload(world, player);
  for (const player of world.players) {
    player.clearLine();
    player.client.loader.finish();
    if (!player.client.connected) player.connect();
  }
  const readings = [];
  // Packets of the storm are still on their way.
  await run(world, 0.4);
  await run(world, 1.1, () => void readings.push(readAuthority(world)));
  const difference = () => {
    readings.push(readAuthority(world));
    for (const player of world.players) {
      const found = differenceFromAuthority(world, player, readings);
      if (found) return found;
    }
  };
  if (await run(world, CONVERGE_SECONDS, () => !difference())) world.emit("converged");
  else world.fail("convergence", `after ${CONVERGE_SECONDS} s of calm, ${difference()}`);
}

/** Brings every host to a halt, so that distances can be compared. */
async function rest(world) {
  const moves = ({ clip, state, speed }) => travels(clip) && state !== "stopping" && speed !== 0;
  for (const host of world.authority.hosts()) {
    for (const playback of host.playbacks().filter(moves)) {
      const halt = playback.track === FULL_TRACK ? { name: "setSpeed", args: [0] } : { name: "stop", args: [0.3] };
      give(world, host, { ...halt, playback });
    }
  }
  // A playback may have come and gone in a packet that was lost, and is not yet counted as lost.
  const hasAllNews = (player, host) =>
    !player.sees(host) ||
    (player.replica.connection.mirror?.hosts.get(host.number)?.revision === host.revision &&
      !player.replica.host(host.id).feed.held?.size);
  const isAtRest = (player) =>
    HOSTS.every((id) => !player.replica.host(id).playbacks().some(moves)) &&
    world.authority
      .hosts()
      .every((host) => !host.playbacks().some(moves) && (player.forged || hasAllNews(player, host)));
  if (await run(world, CONVERGE_SECONDS, () => world.players.every(isAtRest))) world.emit("rested");
  else world.fail("convergence", "a replica never hears that its hosts have come to rest");
}

/** After all that, each client's honest attack on a clear line must be confirmed, hit, and have its claim counted. */
async function strike(world) {
  const { authority, players } = world;
  // A save may have brought back a pause.
  for (let reason = 0; reason < 4; reason++) authority.resume(`cutscene ${reason}`);
  const hostOf = (player) => player.replica.host(`${player.id}'s duellist`);
  for (const player of players) authority.spawn(hostOf(player).id, { owner: player.id });
  const ready = (player) => hostOf(player).owned && Math.abs(player.clockError()) < 0.02;
  if (!(await run(world, CONVERGE_SECONDS, () => players.every(ready)))) {
    return world.fail("convergence", `${players.find((player) => !ready(player))?.id} lacks a new host or the time`);
  }
  await run(world, 0.5);
  const attacks = players.map((player) => give(world, hostOf(player), { name: "play", args: ["attack", {}] }, player));
  await run(world, 1.3);
  world.emit("struck", attacks);
}

async function empty(world) {
  for (const host of world.authority.hosts()) give(world, host, { name: "destroy", args: [] });
  await run(world, 0.5);
  // A mesh and a view delay rightly stay with a host that is gone, for its next spawn.
  for (const player of world.players) {
    for (const hostId of player.meshes.keys()) player.detach(hostId);
    for (const hostId of player.hostDelays.keys()) player.setViewDelay(undefined, hostId);
  }
  // Leaps, with time for a round trip after each: long enough for all that is kept for a while to be dropped.
  for (const seconds of [4, 8, 60]) {
    world.time.stall(seconds);
    await run(world, 0.4);
  }
  if (!world.violation) world.emit("end");
}
