// Saves and recordings. Most mutations get their checksums put right, as one that fails is refused unread.
import { crc32 } from "node:zlib";
import { Authority } from "playhead";
import { openRecording, record } from "playhead/recording";
import { makeCatalog } from "../../simulator/clips.mjs";
import { mutateBytes } from "../mutate-bytes.mjs";
import { LiveRoom } from "./live-room.mjs";
import { parser } from "./parser.mjs";

const word = (number) => Buffer.from(Uint32Array.of(number).buffer);
const sealed = (body) => Buffer.concat([body, word(crc32(body))]);

function play(room, line, steps) {
  for (let step = 0; step < steps; step++) {
    room.clientActs(line);
    room.step(line);
    room.serverActs();
  }
}

export const saves = parser({
  prepare(draw) {
    const room = new LiveRoom(draw);
    const line = room.join("ada");
    return Array.from({ length: 8 }, () => {
      play(room, line, 3);
      return room.authority.save();
    });
  },
  mutate(draw, valid) {
    const [save, other] = [draw.pick(valid), draw.pick(valid)];
    return draw.chance(0.1) ? mutateBytes(draw, save, other) : sealed(mutateBytes(draw, save.subarray(0, -4), other));
  },
  parse: (bytes, draw) => new LiveRoom(draw, bytes),
  use(room) {
    room.checkHealth();
    room.serverActs();
    room.now += 1;
    room.step();
    room.checkReports();
    Authority.restore(room.authority.save(), { catalog: makeCatalog() });
  },
});

export const recordings = parser({
  prepare(draw) {
    const room = new LiveRoom(draw);
    const chunks = [];
    const recorder = record(room.authority, (chunk) => chunks.push(chunk));
    play(room, room.join("ada"), 10);
    recorder.stop();
    return chunks;
  },
  mutate(draw, chunks) {
    if (draw.chance(0.15)) return mutateBytes(draw, Buffer.concat(chunks));
    const index = draw.whole(1, chunks.length - 1);
    const body = mutateBytes(draw, chunks[index].subarray(4, -4), draw.pick(chunks));
    return Buffer.concat(chunks.with(index, Buffer.concat([word(body.length), sealed(body)])));
  },
  parse: (bytes) => openRecording(bytes),
  use(recording) {
    for (const host of recording.hosts()) {
      for (const part of [0, 0.3, 0.6, 1]) {
        for (const { time, weight } of recording.layersAt(host, part * recording.duration)) {
          if (!Number.isFinite(time + weight)) throw new Error(`a layer has time ${time} and weight ${weight}`);
        }
      }
    }
  },
});
