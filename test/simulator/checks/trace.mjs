import { pinOf } from "../clips.mjs";

const LOGICAL = ["playAccepted", "stopped", "superseded", "ended", "marker", "windowOpened", "windowClosed", "error"];

/** Checks nothing: with a trace, it prints what the checks see. It reads no getter that depends on the clock. */
export function traceEvents(world) {
  if (!world.log) return;
  const listen = (who, emitter, types) => {
    for (const type of types) {
      emitter.on(type, ({ playback, name, cycle, hostId, code, message }) => {
        const of = playback && `${playback.hostId}/${playback.track} ${pinOf(playback.clip)} ${playback.id}`;
        const words = message ? [code, message] : [name, cycle, of, hostId];
        world.log(`    ${who} emits ${type} ${words.filter((word) => word !== undefined).join(" ")}`);
      });
    }
  };
  world.on("authority", (authority) => listen("authority", authority, [...LOGICAL, "claim"]));
  world.on("player", ({ id, replica }) => listen(id, replica, [...LOGICAL, "hostEntered", "hostLeft"]));
  world.on("frame", (player, hostId, layers) => {
    const shown = layers.map(({ playback, content, cycle, time, weight }) => {
      return `${content.pin} ${playback.id} ${cycle}:${time.toFixed(3)} ×${weight.toFixed(2)}`;
    });
    world.log(`        ${player.id} shows ${hostId}: ${shown.join(" | ")}`);
  });
}
