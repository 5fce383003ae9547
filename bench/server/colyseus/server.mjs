// The same world as a Colyseus Schema room, with every choice made in its favour: the tightest types, records changed
// in place so that only the fields that differ are sent, and no clock estimate, acknowledgements or tombstones.
import { once } from "node:events";
import { createServer } from "node:http";
import { matchMaker, Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { seededRandom } from "playhead/testing";
import { answerCalls } from "../worker.mjs";
import { Changes, CLIPS, hostIds, socketsOf, TICK_RATE } from "../workload.mjs";

Encoder.BUFFER_SIZE = 128 * 1024;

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
const State = schema({ clips: t.array(Clip), tracks: t.map(Track) }, "State");

const state = new State();
for (const clip of CLIPS) state.clips.push(new Clip(clip));
const tracks = hostIds.map(() => new Track({ epoch: 0, flags: 1, weight: 1 }));
for (const [i, id] of hostIds.entries()) state.tracks.set(id, tracks[i]);

const now = () => Math.round(performance.now());
const world = {
  play(host, clip) {
    const track = tracks[host];
    track.clip = clip;
    track.epoch++;
    track.anchor = now();
    track.position = 0;
    track.speed = 1;
  },
  setSpeed(host, speed) {
    const track = tracks[host];
    const time = now();
    track.position += ((time - track.anchor) / 1000) * track.speed;
    track.anchor = time;
    track.speed = speed;
  },
};
const changes = new Changes(world, seededRandom(1));

class World extends Room {
  state = state;
  patchRate = 1000 / TICK_RATE;
  autoDispose = false;

  onBeforePatch() {
    changes.tick();
  }
}

const http = createServer();
const sockets = socketsOf(http);
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("world", World);
await Promise.all([once(http, "listening"), server.listen(0, "127.0.0.1")]);
await matchMaker.createRoom("world", {});

answerCalls({
  url: () => `http://127.0.0.1:${http.address().port}`,
  measure: (seconds) => changes.measure(seconds, sockets),
  truth: () => tracks.map((track) => track.toJSON()),
});
