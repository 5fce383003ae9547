// The same world as a Colyseus Schema room, with every choice made in its favour: the tightest types, records changed
// in place so that only the fields that differ are sent, and no clock estimate, acknowledgements or tombstones.
import { once } from "node:events";
import { createServer } from "node:http";
import { matchMaker, Room, Server } from "@colyseus/core";
import { Encoder, StateView, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { hostIdsOf, seenBy, TICK_RATE } from "../cases.mjs";
import { answerCalls } from "../worker.mjs";
import { CLIPS, Workload } from "../workload.mjs";

Encoder.BUFFER_SIZE = 1024 * 1024;

const Clip = schema({ name: t.string(), version: t.string(), duration: t.float32() }, "Clip");
const Track = schema(
  {
    clip: t.uint8(),
    epoch: t.uint16(),
    /** Phase, loop and late-bind policy. */
    flags: t.uint8(),
    /** Milliseconds of room time at which the playback was at `position`. */
    anchor: t.uint32(),
    position: t.float32(),
    speed: t.float32(),
    weight: t.float32(),
  },
  "Track",
);

let tracks;
let workload;

const now = () => Math.round(performance.now());
const world = {
  play(index, clip) {
    const track = tracks[index];
    track.clip = clip;
    track.epoch++;
    track.anchor = now();
    track.position = 0;
    track.speed = 1;
  },
  setSpeed(index, speed) {
    const track = tracks[index];
    const time = now();
    track.position += ((time - track.anchor) / 1000) * track.speed;
    track.anchor = time;
    track.speed = speed;
  },
};

async function open(room) {
  const map = room.side ? t.map(Track).view() : t.map(Track);
  const State = schema({ clips: t.array(Clip), tracks: map }, "State");
  const state = new State();
  for (const clip of CLIPS) state.clips.push(new Clip(clip));
  tracks = hostIdsOf(room).map((id) => {
    const track = new Track({ epoch: 0, flags: 1, weight: 1 });
    state.tracks.set(id, track);
    return track;
  });
  const http = createServer();
  workload = new Workload(room, world, http);

  // Clients join one after the other.
  let joined = 0;
  class World extends Room {
    state = state;
    patchRate = 1000 / TICK_RATE;
    autoDispose = false;

    onJoin(client) {
      if (!room.side) return;
      client.view = new StateView();
      for (const index of seenBy(room, joined++)) client.view.add(tracks[index]);
    }

    onBeforePatch() {
      workload.tick();
    }
  }

  const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
  server.define("world", World);
  await Promise.all([once(http, "listening"), server.listen(0, "127.0.0.1")]);
  await matchMaker.createRoom("world", {});
  return `http://127.0.0.1:${http.address().port}`;
}

answerCalls({
  open,
  start: () => workload.start(),
  stop: () => workload.stop(),
  totals: () => workload.totals(),
  truth: () => tracks.map((track) => track.toJSON()),
});
