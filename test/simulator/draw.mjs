import { seededRandom } from "playhead/testing";

/** Seeded draws of the kinds that scenarios are made of. */
export class Draw {
  constructor(seed) {
    this.unit = seededRandom(seed);
  }

  between(low, high) {
    return low + (high - low) * this.unit();
  }

  /** Both ends included. */
  whole(low, high) {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability) {
    return this.unit() < probability;
  }

  pick(items) {
    return items[this.whole(0, items.length - 1)];
  }

  some(items, probability = 0.5) {
    return items.filter(() => this.chance(probability));
  }

  /** One of `items`, each as likely as its `weight`. */
  weighted(items) {
    let rest = this.unit() * items.reduce((sum, item) => sum + item.weight, 0);
    for (const item of items) {
      rest -= item.weight;
      if (rest < 0) return item;
    }
    return items.at(-1);
  }
}

/** Runs `task` with the core's only source of chance seeded, so that ids and packets repeat too. */
export async function withSeededCrypto(seed, task) {
  const random = seededRandom(~seed);
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let i = 0; i < bytes.length; i++) bytes[i] = random() * 256;
    return array;
  };
  try {
    return await task();
  } finally {
    delete crypto.getRandomValues;
  }
}
