// `viewTime()` goes back only with a step of the clock, and meets a new delay within 3 s at no more than double speed.
const EASING_SECONDS = 3;
const ROUNDING = 1e-6;
/** What an owner who came and went between two frames can leave to be eased. */
const UNSEEN_CHANGE = 0.05;

export function checkViewTimes(world) {
  const views = new WeakMap();
  let restartsWhenConverged = 0;
  world.on("converged", () => {
    restartsWhenConverged = world.restarts;
  });
  world.on("frames", (player, hostId, before, after) => {
    const host = player.replica.host(hostId);
    const [last, time, wanted] = [views.get(before), host.viewTime(), player.delayOf(host)];
    const seconds = after.at - before.at;
    const isSteady = last?.wanted === wanted && last.changes === player.delayChanges && seconds < 0.11;
    const since = isSteady ? last.since : after.at;
    views.set(after, { time, wanted, since, changes: player.delayChanges });
    // After a restart, each host stays on the clock of the authority before until it is heard of again.
    if (!last || world.restarts > restartsWhenConverged) return;
    const fail = (text) => world.fail("view-times", `${player.id}'s view of ${hostId} ${text}`);
    const moved = time - last.time;
    if (!(moved >= -ROUNDING && moved <= 2 * seconds + ROUNDING)) fail(`moves by ${moved} s in ${seconds} s`);
    const delay = after.at + after.offset - time;
    if (after.at - since > EASING_SECONDS && !(Math.abs(delay - wanted) <= UNSEEN_CHANGE)) {
      fail(`is ${delay} s in the past, not ${wanted} s`);
    }
  });
}
