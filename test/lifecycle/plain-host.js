// A host as the rules describe it when every clip and mesh is always there. It shares no code with the runtime.
// It has no fades, since pictures are compared once those are over. A track is `{ line, delayed }`: the playback that
// has it and then its queue, and the same for a play that takes over after `delayed.wait`.

const isEndless = (playback) => playback.cycles === Infinity;
const rateOf = (playback) => (playback.pauses.size > 0 ? 0 : playback.speed / cycleSeconds(playback));
const sharesOf = ({ parts, point }) => (parts.length === 1 ? [1] : [1 - point, point]);
const cycleSeconds = (playback) =>
  sharesOf(playback).reduce((sum, share, i) => sum + share * playback.parts[i].duration, 0);

/** In cycles: where it ends or lets its queue start, given the way that it moves. */
function edgeOf(playback) {
  const forwards = playback.speed > 0;
  if (!isEndless(playback)) return forwards ? playback.cycles : 0;
  return forwards ? playback.cycle + 1 : playback.cycle;
}

function secondsToEdge([playback, next]) {
  if (!playback || playback.holding || rateOf(playback) === 0 || (isEndless(playback) && !next)) return Infinity;
  return (edgeOf(playback) - playback.cycle - playback.fraction) / rateOf(playback);
}

function move(playback, seconds) {
  if (!playback || playback.holding || seconds === 0 || rateOf(playback) === 0) return;
  const place = playback.cycle + playback.fraction + rateOf(playback) * seconds;
  playback.cycle = isEndless(playback)
    ? Math.floor(place)
    : Math.max(0, Math.min(Math.floor(place), playback.cycles - 1));
  playback.fraction = place - playback.cycle;
}

function advanceTrack(track, seconds) {
  for (let left = seconds; ; ) {
    const [toEdge, toTakeover] = [secondsToEdge(track.line), track.delayed?.wait ?? Infinity];
    const step = Math.min(left, toEdge, toTakeover);
    move(track.line[0], step);
    left -= step;
    track.quiet += step;
    if (track.delayed) track.delayed.wait -= step;
    if (step === toTakeover || step === toEdge) track.quiet = 0;
    if (step === toTakeover) Object.assign(track, { line: track.delayed.line, delayed: undefined });
    else if (step !== toEdge) return;
    else if (track.line[0].hold && track.line.length === 1) track.line[0].holding = true;
    else track.line.shift();
  }
}

export class PlainHost {
  tracks = new Map();
  pauses = new Set();

  /** `clip.parts` has the pin and duration of the clip itself, or of a blend space's two. */
  play(clip, options, queued = false) {
    const { track: name, loop = false, speed = 1, weight = 1, hold = false, lateBind, delay, restart } = options;
    const track = this.tracks.get(name) ?? { line: [] };
    this.tracks.set(name, track);
    if (restart === false && track.line[0]?.name === clip.name) return;
    const cycles = loop === true ? Infinity : loop || 1;
    const cycle = speed < 0 && loop !== true ? cycles - 1 : 0;
    const fraction = Number(speed < 0);
    // A replay runs behind the rules' clock, or after the end, so the track's picture is its own until a plain play.
    const replays = lateBind === "replayOnce" && loop !== true;
    track.replays = replays || (track.replays && Boolean(delay || queued));
    track.quiet = 0;
    const playback = { ...clip, point: 0, cycles, cycle, fraction, speed, weight, hold, lateBind, pauses: new Set() };
    if (delay) track.delayed = { wait: delay, line: [playback] };
    else if (queued && track.delayed) track.delayed.line.push(playback);
    else if (queued && track.line[0] && !track.line[0].holding) track.line.push(playback);
    else Object.assign(track, { line: [playback], delayed: undefined });
  }

  /** The playback that plays or holds on a track. */
  current(track) {
    return this.tracks.get(track)?.line[0];
  }

  layers(track) {
    const playback = this.current(track);
    return (playback ? sharesOf(playback) : []).flatMap((share, i) => {
      const { pin, duration } = playback.parts[i];
      return share > 0 ? [{ pin, time: playback.fraction * duration, weight: playback.weight * share }] : [];
    });
  }

  /** Whether no fade, of at most 1 s, and no replay can be in a track's picture. */
  isSettled(name) {
    const track = this.tracks.get(name);
    return !track || (track.quiet > 1.15 && !track.replays);
  }

  command(track, name, value) {
    const playback = this.current(track);
    this.tracks.get(track).quiet = 0;
    if (name === "stop") this.tracks.get(track).line = [];
    if (name === "setWeight") playback.weight = value;
    if (name === "setBlend") [playback.point] = value;
    if (name === "pause") playback.pauses.add(value);
    if (name === "resume") playback.pauses.delete(value);
    if (name === "seek") Object.assign(playback, { fraction: value / playback.duration, holding: false });
    if (name === "setSpeed") {
      playback.speed = value;
      if (value !== 0 && Math.abs(edgeOf(playback) - playback.cycle - playback.fraction) > 1e-9)
        playback.holding = false;
    }
    // One that is turned towards the edge on which it stands has ended.
    advanceTrack(this.tracks.get(track), 0);
  }

  advance(seconds) {
    if (this.pauses.size === 0) for (const track of this.tracks.values()) advanceTrack(track, seconds);
  }

  clone() {
    return Object.assign(new PlainHost(), structuredClone({ tracks: this.tracks, pauses: this.pauses }));
  }
}
