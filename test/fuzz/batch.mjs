import { getHeapStatistics } from "node:v8";
import { Draw, withSeededCrypto } from "../simulator/draw.mjs";

/** No input is over 200 KB, so nothing that is checked needs as much. The heap has a limit of its own. */
const MOST_BUFFER_BYTES = 32 * 2 ** 20;

/** Feeds one seed's inputs to a target. Resolves to `{ fed, accepted, finding }`. `beat` is called before each. */
export function runBatch(target, { seed, inputs }, beat) {
  return withSeededCrypto(seed, async () => {
    const result = { fed: 0, accepted: 0, finding: undefined };
    let input;
    try {
      const next = target(new Draw(seed));
      while (result.fed < inputs) {
        result.fed++;
        beat?.();
        input = next();
        const before = getHeapStatistics().external_memory;
        if (await input.feed()) result.accepted++;
        const grown = getHeapStatistics().external_memory - before;
        if (grown > MOST_BUFFER_BYTES) throw new Error(`${grown} bytes were allocated for ${input.bytes.length}`);
        if ({}.polluted !== undefined) throw new Error("Object.prototype was changed");
      }
      next.finish?.();
    } catch (error) {
      const bytes = input && Buffer.from(input.bytes.subarray(0, 1500)).toString("base64");
      result.finding = `${error?.stack ?? error}\n  the last input starts (base64): ${bytes}`;
    }
    return result;
  });
}
