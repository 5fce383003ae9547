import { clamp } from "../../base/numbers.ts";

const LEAST_BYTES = 4 * 1024;
const FIRST_BYTES = 32 * 1024;
const MOST_BYTES = 256 * 1024;
/** In seconds: a little longer than a replica usually delays an acknowledgement. */
const LONGEST_QUEUE = 0.5;

/** How many bytes may be on their way to one peer: about what its line carries in a round trip and half a second. */
export class SendWindow {
  bytes = FIRST_BYTES;
  /** The round trip of the line with nothing queued on it. */
  #fastestTrip = Infinity;

  /**
   * `acknowledged` bytes have arrived. The last of them took `trip`, and left with `bytesInFlight` bytes on the line.
   * The two ends may have spent `held` of the trip, which is no sign of a queue.
   */
  measure(trip: number, held: number, bytesInFlight: number, acknowledged: number): void {
    this.#fastestTrip = Math.min(this.#fastestTrip, trip);
    const allowed = this.#fastestTrip + Math.max(LONGEST_QUEUE, held);
    if (trip <= allowed) {
      if (bytesInFlight * 2 >= this.bytes) this.bytes = Math.min(MOST_BYTES, this.bytes + acknowledged);
    } else if (bytesInFlight > LEAST_BYTES * 2) {
      this.bytes = clamp((bytesInFlight * allowed) / trip, LEAST_BYTES, this.bytes);
    } else {
      // So little was queued that the line itself has become longer.
      this.#fastestTrip += (trip - allowed) / 4;
    }
  }
}
