// 2.3, 3.2: no stopped playback returns, as a handle, under its id, or in the picture.
export function checkResurrections(world) {
  const fail = (player, text) => player.forged || world.fail("resurrections", `${player.id} ${text}`);
  /** Ids that the present authority has finished. A crash takes that back. */
  let finished = new Set();
  world.on("authority", (authority) => {
    const ids = new Set();
    finished = ids;
    const watch = (playback) => playback.finished.then(() => ids.add(playback.id));
    authority.on("playAccepted", ({ playback }) => watch(playback));
    for (const host of authority.hosts()) host.playbacks().forEach(watch);
  });

  /** A fade that began before a crash may end after it. */
  const cutInRun = new WeakMap();
  const pages = new Map();
  world.on("player", (player) => {
    const page = { done: new Set(), buried: new Map(), playing: new Set(), unseen: new Set(), shown: new Set() };
    Object.assign(page, { gone: new Set(), commanded: new Set(), last: new Map() });
    pages.set(player, page);
    player.replica.on("playAccepted", ({ playback }) => {
      if (page.buried.get(playback.id) === world.restarts) fail(player, `accepts ${playback.id} again after its end`);
      if (playback.state === "playing") page.playing.add(playback);
      playback.finished.then((reason) => {
        page.done.add(playback);
        const isOfThisRun = player.run === world.restarts && (cutInRun.get(playback) ?? player.run) === player.run;
        const told = reason !== "hidden" && reason !== "rejected" && isOfThisRun && !player.mayShowEarlierRun();
        if (told && finished.has(playback.id)) page.buried.set(playback.id, world.restarts);
      });
    });
    for (const type of ["stopped", "superseded"]) {
      player.replica.on(type, ({ playback }) => {
        cutInRun.set(playback, player.runOfLastFrame);
        // A client's own command may yet be refused.
        if (page.commanded.has(playback.hostId) || page.shown.has(playback) || !page.playing.has(playback)) return;
        // News from before a crash may be undone.
        if (player.runOfLastFrame === world.restarts && !player.mayShowEarlierRun()) page.unseen.add(playback);
      });
    }
  });
  world.on("predicted", (player, { host }) => pages.get(player).commanded.add(host.id));
  world.on("restart", () => {
    for (const page of pages.values()) page.unseen.clear();
  });

  world.on("frame", (player, hostId, layers) => {
    const { done, gone, unseen, shown, last } = pages.get(player);
    for (const { playback } of layers) {
      if (gone.has(playback)) fail(player, `shows ${playback.id} again after it was done and gone`);
      if (unseen.has(playback) && player.run === world.restarts) fail(player, `shows ${playback.id}, stopped unseen`);
      shown.add(playback);
    }
    // A done playback may stay, frozen or as a replay, but once it has left the picture it is gone.
    for (const { playback } of last.get(hostId) ?? []) {
      const mayNotFit = player.meshes.get(hostId).lacks !== undefined;
      if (done.has(playback) && !mayNotFit && !layers.some((layer) => layer.playback === playback)) gone.add(playback);
    }
    last.set(hostId, layers);
  });

  const audit = () => {
    for (const player of world.players) {
      if (player.replica.metrics().resurrections > 0) fail(player, "counts a resurrection");
      for (const playback of pages.get(player).done) {
        if (playback.state !== "done") fail(player, `has ${playback.id} ${playback.state} after it was done`);
      }
    }
  };
  world.on("converged", audit).on("end", audit);
}
