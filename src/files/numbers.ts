import * as v from "valibot";

const LARGEST_FLOAT = 3.4028234663852886e38;

export const natural = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** A number that is still finite as a 32-bit float. */
export const float = v.pipe(v.number(), v.minValue(-LARGEST_FLOAT), v.maxValue(LARGEST_FLOAT));

export function floats(length: number) {
  return v.pipe(v.array(float), v.length(length));
}

/** A list whose items are checked later, or never. Unlike `v.array`, it does not visit or copy them. */
export const anyList = v.custom<unknown[]>(Array.isArray, "a list");

/** A clip's length in seconds. */
export const duration = v.pipe(v.number(), v.minValue(0), v.maxValue(1e9));
