// Of a setter that is called on every frame, the last value reaches the authority, unless its caller is told why not.
const FIELDS = { setSpeed: "speed", seek: "time", setWeight: "weight", setBlend: "blend", setTarget: "target" };
/** The latest value goes up within this time. */
const LONGEST_HOLD = 0.25;

const isLive = (playback) => ["scheduled", "playing", "holding"].includes(playback?.state);
const isNear = (a, b) => [a].flat().every((x, axis) => Math.abs(x - [b].flat()[axis]) < 1e-3);

export function checkSetters(world) {
  /** The last calls that the authority has not been asked about. */
  const open = new Set();
  const close = (isIt) => {
    for (const call of open) if (isIt(call)) open.delete(call);
  };
  world.on("burst", (player, { name, playback, args: [value] }) => {
    if (!isLive(playback) || !player.replica.host(playback.hostId).owned) return;
    open.add({ player, name, playback, value, at: world.time.now, run: world.restarts });
  });
  world.on("predicted", (_, { name, playback }) => close((call) => call.playback === playback && call.name === name));
  world.on("request", (request) => {
    close(({ name, playback, value }) => {
      const arrives =
        name === request.command && playback.id === request.playback.id && isNear(value, request[FIELDS[name]]);
      if (arrives) world.count("last-values");
      return arrives;
    });
  });

  world.on("step", () => {
    for (const call of open) {
      const { player, name, playback, value, at, run } = call;
      const isOver = player.gone || player.forged || run !== world.restarts;
      if (!isOver && (player.client.frozen || world.time.now < at + LONGEST_HOLD)) continue;
      if (!isOver && player.replica.metrics().pendingRequests > 0) continue;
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
