// The rest pose never shows between two clips: what ends by itself with no fade stays, and the next play fades from it.
const LAST_FRAME_SECONDS = 0.5;
/** No play here aims at less, so no crossfade from a last frame passes through less. */
const LEAST_WEIGHT = 0.5;
const WEIGHT_ROUNDING = 0.02;

const bodyOf = ({ layers }) =>
  layers.filter(({ mask, playback, weight }) => !mask && !playback.clip.control && weight > 0);
const sumOf = (layers) => layers.reduce((sum, { weight }) => sum + weight, 0);

export function checkRestPoses(world) {
  const { causes } = world;
  /** Ids and handles of playbacks with no `fadeOut`. */
  const abrupt = new Set();
  const masked = new WeakSet();
  const note = ({ name, args, result }) => {
    if (result?.predicted && (args[1].mask || result.clip.control)) masked.add(result);
    if (name === "clone" || !result || args[1].restart === false) return;
    if ((args[1].fadeOut ?? result.clip.defaults?.fadeOut ?? 0) > 0) return;
    abrupt.add(result);
    (result.confirmed ?? Promise.resolve()).then(() => abrupt.add(result.id));
  };
  world.on("commanded", note).on("predicted", (_, command) => note(command));

  /** For each frame, the playback that was all of the body when it last played, and until when its last frame stays. */
  const holds = new WeakMap();
  world.on("frames", (player, hostId, before, after) => {
    const body = bodyOf(after);
    const hold = holds.get(before);
    const playback = body[0]?.playback;
    if (playback?.state === "playing" && body.every((layer) => layer.playback === playback)) {
      holds.set(after, {
        playback,
        weight: Math.min(sumOf(body), LEAST_WEIGHT),
        since: world.time.now,
        until: after.at + LAST_FRAME_SECONDS,
      });
    }
    // The wait is counted from the end, which the picture may show a little early or late.
    if (!hold || hold.playback.state === "playing" || after.at > hold.until - 0.1) return;
    // A next clip that has itself ended or was stopped leaves by its own rules.
    const next = player.replica
      .host(hostId)
      .playbacks()
      .filter((other) => other !== hold.playback);
    if (hold.next?.some(({ state }) => state === "stopping" || state === "done")) return;
    // A prediction with a mask took its track before it ended, as far as this player knew.
    if (next.some((other) => other.track === hold.playback.track && masked.has(other))) return;
    hold.next = next;
    if (!holds.has(after)) holds.set(after, hold);
    const isKept = sumOf(body) >= hold.weight - WEIGHT_ROUNDING;
    if (isKept && hold.isCounted) return;
    hold.isCounted = true;
    hold.playback.finished.then((reason) => {
      if (reason !== "ended" || !mustStay(player, hostId, hold)) return;
      const what = `${hostId}'s ${hold.playback.id} ${hold.playback.clip.name}`;
      if (isKept) world.count("last-frames");
      else world.fail("rest-poses", `${player.id} sees a weight of only ${sumOf(body)} after the end of ${what}`);
    });
  });

  function mustStay(player, hostId, { playback, since }) {
    if (!abrupt.has(playback) && !abrupt.has(playback.id)) return false;
    // Late news of a command or of a queue may put the end so far back that the wait is over.
    if (causes.explainAll(player, playback, player.run) || causes.explainWeight(playback)) return false;
    if (causes.hasQueue(playback) || causes.refusedAt.get(player.replica.host(hostId)) >= since) return false;
    // A next clip that does not fit adds no layer.
    return !player.meshes.get(hostId)?.lacks;
  }
}
