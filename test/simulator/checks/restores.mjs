// 3.9: a restored authority has the hosts and playbacks of the save, where they were.
import { pinOf } from "../clips.mjs";

function describe(authority) {
  return authority.hosts().flatMap((host) => [
    { name: `${host.id} of ${host.owner} in ${host.group}`, numbers: [] },
    ...host.playbacks().map(({ id, track, clip, state, paused, cycle, time, speed, weight, blend }) => ({
      name: `${id} ${track} ${pinOf(clip)} ${state} ${paused}`,
      numbers: [cycle * clip.duration + time, speed, weight, ...(blend ?? [])],
    })),
  ]);
}

export function checkRestores(world) {
  world.on("save", (saved) => {
    saved.state = describe(world.authority);
  });
  world.on("restart", (saved) => {
    if (!saved) return;
    const restored = new Map(describe(world.authority).map(({ name, numbers }) => [name, numbers]));
    for (const { name, numbers } of saved.state) {
      const found = restored.get(name);
      restored.delete(name);
      if (found && numbers.every((number, i) => Math.abs(number - found[i]) <= 0.001)) continue;
      world.fail("restores", `${name} [${numbers}] is restored as [${found}]`);
    }
    for (const name of restored.keys()) world.fail("restores", `${name} is restored, but was not saved`);
  });
}
