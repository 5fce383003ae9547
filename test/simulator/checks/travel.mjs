// At rest, the authority and each replica agree on how far a host has gone since a reading that they have in common.
import { travels } from "../clips.mjs";
import { HOSTS } from "../world.mjs";

const METRES = 0.001;
const RADIANS = 0.001;
const NOWHERE = { x: 0, y: 0, z: 0, yaw: 0 };

/** Moves a body by a step in its own frame, as a game does. */
function moved({ x, y, z, yaw }, step) {
  const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
  return { x: x + step.x * cos + step.z * sin, y: y + step.y, z: z + step.z * cos - step.x * sin, yaw: yaw + step.yaw };
}

export function checkTravel(world) {
  /** Where each machine's host has taken its body since the last common reading. One that has missed a part has none. */
  const bodies = new Map();
  /** The authority's hosts on which something with travel was asked for since then. */
  const mayHaveMoved = new Set();
  const take = (host) => {
    const step = host.takeRootMotion();
    if (bodies.has(host)) bodies.set(host, moved(bodies.get(host), step));
  };
  const copiesOf = (id) =>
    world.players.filter(({ forged }) => !forged).map((player) => [player, player.replica.host(id)]);

  world.on("commanded", ({ host, name, args, result }) => {
    if (name === "clone") mayHaveMoved.add(world.authority.host(args[0]));
    else if (result && travels(result.clip)) mayHaveMoved.add(host);
  });
  world.on("request", ({ host, clip }) => travels(clip) && mayHaveMoved.add(host));
  // What happened before a restore adds none, and a crash takes back what replicas have seen.
  world.on("restart", () => {
    bodies.clear();
    for (const host of world.authority.hosts()) mayHaveMoved.add(host);
  });
  world.on("player", (player) => {
    const { replica } = player;
    const unseen = new Set(HOSTS);
    replica.on("hostLeft", ({ hostId }) => bodies.delete(replica.host(hostId)));
    // What happened before a join adds none, so only a host that has yet to move gives a common reading.
    replica.on("hostEntered", ({ hostId }) => {
      const [truth, copy] = [world.authority.host(hostId), replica.host(hostId)];
      if (!unseen.delete(hostId) || !truth || mayHaveMoved.has(truth) || world.counts.respawns || world.restarts)
        return;
      bodies.set(truth, NOWHERE).set(copy, NOWHERE);
    });
  });

  // Each machine takes at instants of its own, since the total may not depend on them.
  let steps = 0;
  world.on("step", () => {
    let turn = steps++;
    for (const host of bodies.keys()) if (turn++ % 3 === 0) take(host);
  });

  world.on("rested", () => {
    for (const id of HOSTS) {
      const truth = world.authority.host(id);
      if (!truth) continue;
      take(truth);
      for (const [player, copy] of copiesOf(id)) {
        take(copy);
        if (bodies.has(truth) && bodies.has(copy))
          compare(`${player.id} has moved ${id}`, bodies.get(copy), bodies.get(truth));
        if (copy.inView) bodies.set(copy, NOWHERE);
      }
      bodies.set(truth, NOWHERE);
      mayHaveMoved.add(truth);
    }
  });
  world.on("command", ({ host, name }) => name === "destroy" && bodies.delete(host));

  function compare(who, here, there) {
    if (Math.hypot(there.x, there.z) > METRES) world.count("distances");
    const apart = Math.hypot(here.x - there.x, here.y - there.y, here.z - there.z);
    if (apart <= METRES && Math.abs(here.yaw - there.yaw) <= RADIANS) return;
    world.fail("travel", `${who} to ${Object.values(here)}, ${apart} from the authority's ${Object.values(there)}`);
  }
}
