import { Client } from "@colyseus/sdk";
import { hostIdsOf, isWhole, seenBy } from "../cases.mjs";
import { answerCalls } from "../worker.mjs";

/** Each client's room, and the bytes of the patches that it has been sent. */
const seats = [];
let room;

const agrees = (track, truth) =>
  track &&
  Object.entries(truth).every(([field, value]) => track[field] === value || track[field] === Math.fround(value));

/** A light client only counts its patches, which must add up to a whole one's. With views, no two get the same. */
const decodes = (client) => room.side !== undefined || isWhole(room, client);

answerCalls({
  async join(given, url) {
    room = given;
    const sdk = new Client(url);
    for (let client = 0; client < room.clients; client++) {
      const joined = await sdk.join("world");
      const seat = { joined, bytes: 0 };
      const patch = joined.serializer.patch.bind(joined.serializer);
      joined.serializer.patch = (bytes, position) => {
        seat.bytes += bytes.length;
        if (decodes(client)) patch(bytes, position);
      };
      seats.push(seat);
    }
    // The patch that follows the making of the room goes to the first clients only.
    await new Promise((resolve) => setTimeout(resolve, 500));
    for (const seat of seats) seat.bytes = 0;
  },
  converged(truth) {
    const ids = hostIdsOf(room);
    const hasTruth = (client) => {
      const { tracks } = seats[client].joined.state;
      const seen = seenBy(room, client);
      return tracks?.size === seen.length && seen.every((track) => agrees(tracks.get(ids[track]), truth[track]));
    };
    const bytes = hasTruth(0) ? seats[0].bytes : undefined;
    return seats.filter((seat, client) => (decodes(client) ? hasTruth(client) : seat.bytes === bytes)).length;
  },
});
