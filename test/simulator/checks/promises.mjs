// 4.5: every promise settles, an answer within the timeout, and only a preload may reject.
/** The timeout, and two of the slowest frames. */
const ANSWER_SECONDS = 3.25;

export function checkPromises(world) {
  const open = new Set();
  const known = new Set();
  /** `holder` is a player, or an authority. */
  function expect(holder, what, promise, { timed = false, mayReject = false } = {}) {
    if (known.has(promise)) return;
    known.add(promise);
    const entry = { holder, what, due: timed ? holder.replica.now() + ANSWER_SECONDS : Infinity, overdue: 0 };
    open.add(entry);
    promise.then(
      () => open.delete(entry),
      (error) => (mayReject ? open.delete(entry) : world.fail("promises", `${what()} rejects: ${error}`)),
    );
  }
  const expectEnd = (holder, playback) => expect(holder, () => `finished of ${playback.id}`, playback.finished);

  world.on("authority", (authority) => {
    authority.on("playAccepted", ({ playback }) => expectEnd(authority, playback));
    for (const host of authority.hosts()) for (const playback of host.playbacks()) expectEnd(authority, playback);
  });
  world.on("player", (player) => player.replica.on("playAccepted", ({ playback }) => expectEnd(player, playback)));
  world.on("predicted", (player, { result }) => {
    if (!result) return;
    expectEnd(player, result);
    // A play before the welcome waits for the catalog.
    expect(player, () => `confirmed of ${result.id}`, result.confirmed, { timed: result.clip.version !== "" });
  });
  world.on("claim", (player, { serial, outcome }) => expect(player, () => `claim #${serial}`, outcome));
  world.on("preload", (player, promise) => expect(player, () => "a preload", promise, { mayReject: true }));

  world.on("step", () => {
    for (const entry of open) {
      const { holder, due } = entry;
      if (due === Infinity || holder.gone || holder.client.frozen || holder.replica.now() < due) continue;
      // It needs a frame, which after a stall may take a step or two.
      if (++entry.overdue > 3) world.fail("promises", `${holder.id}'s ${entry.what()} is open past the timeout`);
    }
  });
  world.on("end", () => {
    for (const { holder, what } of open) {
      if (holder !== world.authority && !world.players.includes(holder)) continue;
      world.fail("promises", `${holder.id ?? "the authority"}'s ${what()} never settles`);
    }
  });
}
