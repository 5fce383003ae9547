const BATCH_INPUTS = 200;

/** Each target's batches in a round. What comes from the network gets most, as anyone can send it. */
const SHARES = {
  "packets-up": 6,
  "packets-down": 4,
  saves: 2,
  recordings: 2,
  gltf: 2,
  markers: 1,
  catalogs: 1,
  clips: 1,
  skeletons: 1,
  rigs: 1,
};

export const TARGET_NAMES = Object.keys(SHARES);

// Interleaved, so that a short run reaches every target.
const ROUND = [0, 1, 2, 3, 4, 5].flatMap((turn) => TARGET_NAMES.filter((name) => SHARES[name] > turn));

/** A run is a range of seeds, each of which draws one batch for one target. */
export function* batches({ inputs, seed, target }) {
  for (let done = 0, next = seed; done < inputs; done += BATCH_INPUTS, next++) {
    yield { seed: next, target: target ?? ROUND[next % ROUND.length], inputs: Math.min(BATCH_INPUTS, inputs - done) };
  }
}
