// Of a setter that is called on every frame, the last value reaches the authority, unless its caller is told why not.
const FIELDS = { setSpeed: "speed", seek: "time", setWeight: "weight", setBlend: "blend", setTarget: "target" };
/** The latest value goes up within this time. */
const LONGEST_HOLD = 0.25;

const isLive = (playback) => ["scheduled", "playing", "holding"].includes(playback?.state);
const isNear = (a, b) => [a].flat().every((x, axis) => Math.abs(x - [b].flat()[axis]) < 1e-3);

export function checkSetters(world) {
  /** The last calls that the authority has not been asked about. */
  const open = new Set();
  world.on("burst", (player, { name, playback, args: [value] }) => {
    if (!isLive(playback) || !player.replica.host(playback.hostId).owned) return;
    open.add({ player, name, playback, value, at: world.time.now, run: world.restarts, arrivedFor: new Set() });
  });
  world.on("predicted", (_, { name, playback }) => {
    for (const call of open) if (call.playback === playback && call.name === name) open.delete(call);
  });
  // Noted by the authority's id, which the caller's handle has only once its play is answered.
  world.on("request", (request) => {
    for (const { name, value, arrivedFor } of open) {
      if (name !== request.command) continue;
      if (isNear(value, name === "setBlend" ? request.at : request[FIELDS[name]])) arrivedFor.add(request.playback.id);
    }
  });

  world.on("step", () => {
    for (const call of open) {
      const { player, name, playback, value, at, run, arrivedFor } = call;
      if (arrivedFor.has(playback.id)) {
        world.count("last-values");
        open.delete(call);
        continue;
      }
      const isOver = player.gone || player.forged || run !== world.restarts;
      if (!isOver && (player.client.frozen || world.time.now < at + LONGEST_HOLD)) continue;
      if (!isOver && player.replica.metrics().pendingRequests > 0) continue;
      // A refusal is told in the frame after its answer.
      call.answeredAt ??= world.time.now;
      if (!isOver && world.time.now < call.answeredAt + LONGEST_HOLD) continue;
      open.delete(call);
      if (isOver || world.causes.refusedAt.get(player.replica.host(playback.hostId)) >= at) continue;
      // A command on a playback that is stopping or done is ignored, and one that changes nothing is not sent.
      const truth = world.authority
        .host(playback.hostId)
        ?.playbacks()
        .find(({ id }) => id === playback.id);
      if (!isLive(truth) || !isLive(playback) || isNear(value, truth[FIELDS[name]])) continue;
      world.fail("setters", `${player.id}'s last ${name}(${value}) on ${playback.id}, at ${at} s, never arrives`);
    }
  });
}
