// 8.3: windowOpened and windowClosed come in pairs, on every machine and through a save.
export function checkWindows(world) {
  const fail = (who, text) => world.fail("windows", `${who} ${text}`);
  function listen(who, emitter, open, keyOf) {
    emitter.on("windowOpened", (event) => {
      world.count("windows");
      if (open.has(keyOf(event))) fail(who, `opens ${event.name} of ${event.playback.id} twice`);
      open.set(keyOf(event), `${event.name} of ${event.playback.id}`);
    });
    emitter.on("windowClosed", (event) => {
      if (!open.delete(keyOf(event))) fail(who, `closes ${event.name} of ${event.playback.id}, which is not open`);
    });
  }

  let onAuthority = new Map();
  world.on("authority", (authority) => listen("the authority", authority, onAuthority, ({ id }) => id));
  world.on("save", (saved) => {
    saved.windows = new Map(onAuthority);
  });
  world.on("restart", (saved) => {
    onAuthority = new Map(saved?.windows);
  });

  const onReplicas = new Map();
  world.on("player", (player) => {
    onReplicas.set(player, new Map());
    // An event's id changes when a prediction is confirmed.
    const keyOf = ({ playback, name, cycle }) => `${playback.key} ${name} ${cycle}`;
    listen(player.id, player.replica, onReplicas.get(player), keyOf);
  });

  world.on("end", () => {
    for (const window of onAuthority.values()) fail("the authority", `never closes ${window}`);
    for (const player of world.players) {
      for (const window of onReplicas.get(player).values()) fail(player.id, `never closes ${window}`);
    }
  });
}
