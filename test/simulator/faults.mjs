// What goes wrong by accident. `world.later` undoes each one, at the latest when the storm ends.
import { spawnMissing } from "./actions.mjs";

export function reload(world, player) {
  player.leave();
  world.join(player.id).watch(player.groups);
}

function pathFault(condition, paths) {
  return (world, { client }) => {
    const hit = world.draw.pick(paths).map((way) => client.network[way]);
    for (const path of hit) path.set({ [condition]: true });
    world.later(world.draw.between(0.2, 5), () => {
      for (const path of hit) path.set({ [condition]: false });
    });
  };
}

function freeze(world, machine, longest) {
  machine.frozen = true;
  world.later(world.draw.between(0.1, longest), () => {
    machine.frozen = false;
  });
}

function restart(world, saved) {
  world.restart(saved);
  spawnMissing(world);
  for (const player of world.players) reconnectLater(world, player);
}

function reconnectLater(world, player) {
  const seconds = world.draw.pick([0, 0.3, 1, 4]);
  world.later(seconds, () => {
    if (player.gone || player.client.connected) return;
    world.log?.(`${player.id} connects`);
    player.connect();
  });
}

export const FAULTS = [
  { kind: "line-changes", weight: 2, run: (_, player) => player.drawLine() },
  { kind: "partitions", weight: 1.5, run: pathFault("partitioned", [["up"], ["down"], ["up", "down"]]) },
  { kind: "congestions", weight: 1, run: pathFault("congested", [["down"]]) },
  {
    kind: "reconnects",
    weight: 2,
    run(world, player) {
      player.client.disconnect();
      reconnectLater(world, player);
    },
  },
  { kind: "replaced-links", weight: 1, run: (_, player) => player.connect() },
  { kind: "reloads", weight: 0.7, run: reload },
  { kind: "client-stalls", weight: 1.5, run: (world, player) => freeze(world, player.client, 4) },
  { kind: "hidden-tabs", weight: 0.4, run: (world, player) => freeze(world, player.client, 20) },
  { kind: "server-stalls", weight: 0.7, run: (world) => freeze(world, world.room, 2) },
  {
    kind: "sleeps",
    weight: 0.3,
    run(world, player) {
      // Nothing runs meanwhile, and the sleeper's clock does not count the time.
      const seconds = world.draw.between(0.3, 5);
      world.time.stall(seconds);
      player.client.clockOffset -= seconds * 0.999;
      world.emit("sleep", player);
    },
  },
  { kind: "restores", weight: 0.5, run: (world) => restart(world, world.save()) },
  {
    kind: "crashes",
    weight: 0.5,
    run(world) {
      world.save();
      world.later(world.draw.between(0.1, 2), () => {
        world.log?.("authority crashes back to its last save");
        restart(world, world.saved);
      });
    },
  },
  { kind: "empty-restarts", weight: 0.15, run: (world) => restart(world, undefined) },
];
