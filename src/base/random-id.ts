/** 48 random bits: enough that no two runs of an authority, and no two replicas, meet with the same. */
export function randomId(): number {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  return (high & 0xffff) * 2 ** 32 + low;
}
