// 2.8, 4.3, 5.2: what comes once for a playback does not come twice, whatever corrects it.
const ONCE = ["playAccepted", "stopped", "superseded"];
const PRESENTED_ONCE = ["firstPosePresented", "presentationEnded"];

export function checkEvents(world) {
  const seen = new Map();
  /** Ids and handles of playbacks that may truly pass a marker again. */
  const steered = new Set();
  /** A crash takes back what happened since the save, so each run from `firstRun` to `lastRun` may account for it once. */
  const once = (who, playback, what, firstRun = 0, lastRun = 0) => {
    const runs = seen.get(playback) ?? new Map();
    const run = Math.max(firstRun, (runs.get(what) ?? -1) + 1);
    if (run > lastRun) world.fail("events", `${who} emits ${what} twice for ${playback.id}`);
    seen.set(playback, runs.set(what, run));
  };
  const steer = (name, playback) => {
    if (name === "seek" || name === "setSpeed") steered.add(playback).add(playback.id);
  };
  world.on("command", ({ name, playback }) => steer(name, playback));
  world.on("predicted", (_, { name, playback }) => steer(name, playback));
  world.on("request", ({ command, playback }) => steer(command, playback));

  world.on("authority", (authority) => {
    for (const type of ONCE) authority.on(type, ({ playback }) => once("the authority", playback, type));
  });
  world.on("player", (player) => {
    const listen = (type, name) => {
      player.replica.on(type, (event) => {
        const what = player.forged ? undefined : name(event);
        // A view delay may still hold news of the authority before.
        const mayLag = player.viewDelay > 0 || player.delayChanges > 0;
        const runs = type === "playAccepted" ? [] : [player.runOfLastFrame - Number(mayLag), player.run];
        if (what) once(player.id, event.playback, what, ...runs);
      });
    };
    for (const type of [...ONCE, ...PRESENTED_ONCE]) listen(type, () => type);
    listen("marker", ({ playback, name, cycle }) => {
      const mayRepeat = playback.clip.points || steered.has(playback) || steered.has(playback.id);
      return mayRepeat ? undefined : `marker ${name} of cycle ${cycle}`;
    });
  });
}
