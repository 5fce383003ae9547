// Late news never makes a weight jump: none moves faster than twice a ramp over the shortest fade that its track had.
const LONGEST_CATCH_UP = 0.25;
const WEIGHT_ROUNDING = 0.02;
const MOST_FADING = 4;

export function checkJumps(world) {
  /** The shortest fade that was ever asked for on each track, of any host, since a clone takes its fades along. */
  const shortest = new Map();
  const note = ({ name, playback, args }) => {
    if (!playback && name !== "play" && name !== "queue") return;
    const track = playback?.track ?? args[1].track ?? "base";
    const fades = playback ? fadesOfChange(name, args) : [args[1].fadeIn ?? 0, args[1].fadeOut ?? 0];
    shortest.set(track, Math.min(shortest.get(track) ?? LONGEST_CATCH_UP, ...fades));
  };
  world.on("command", note).on("predicted", (_, command) => note(command));

  world.on("frames", (player, hostId, before, after) => {
    // A forged packet may ask for any fade.
    if (world.counts["forged-packets"]) return;
    const seconds = after.at - before.at;
    for (const { playback, track } of [...before.layers, ...after.layers]) {
      const most = (2 * seconds) / Math.min(shortest.get(track) ?? 0, player.lateFadeIn);
      if (!(most < 1)) continue;
      const [was, is] = [weightIn(before, playback), weightIn(after, playback)];
      if (Math.abs(is - was) <= most + WEIGHT_ROUNDING) continue;
      // A track keeps four fading playbacks: the faintest is cut, and the next takes its weight.
      if (playbacksOn(track, before, after).size > MOST_FADING + 1) continue;
      const what = `${hostId}'s ${playback.id} ${playback.clip.name}`;
      world.fail("jumps", `${player.id} sees ${what} go from weight ${was} to ${is} in ${seconds} s`);
    }
  });
}

function fadesOfChange(name, args) {
  // A stop with no argument takes the play's `fadeOut`.
  if (name === "stop") return args[0] === undefined ? [] : [args[0]];
  return name === "setWeight" ? [args[1] ?? 0] : [];
}

function weightIn({ layers }, playback) {
  return layers.reduce((sum, layer) => (layer.playback === playback ? sum + layer.weight : sum), 0);
}

function playbacksOn(track, ...frames) {
  const layers = frames.flatMap((frame) => frame.layers).filter((layer) => layer.track === track);
  return new Set(layers.map(({ playback }) => playback));
}
