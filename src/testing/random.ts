import { badArgument } from "../base/checks.ts";

/** Numbers in [0, 1), like `Math.random`, that are the same for the same whole `seed` on every machine. */
export function seededRandom(seed: number): () => number {
  if (!Number.isSafeInteger(seed)) throw badArgument("seed", "a whole number", seed);
  // The small fast counter generator (sfc32). Its first outputs are dropped, so that near seeds share nothing.
  let [a, b, c, counter] = [0x9e3779b9, seed | 0, 0x243f6a88 ^ (seed / 2 ** 32), 1];
  const next = () => {
    const result = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  };
  for (let i = 0; i < 15; i++) next();
  return next;
}
