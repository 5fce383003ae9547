const EDGE_BYTES = [0, 1, 2, 0x0f, 0x10, 0x3f, 0x40, 0x7f, 0x80, 0x81, 0xc0, 0xfe, 0xff];
const EDGE_WORDS = [0, 1, 0xff, 0xffff, 0x100000, 0x10000000, 0x7fffffff, 0x80000000, 0xffffffff];
const EDGE_NUMBERS = [NaN, Infinity, -Infinity, 0, -0, -1, 1e-320, 1e-40, 1e-9, 999, 1e9, 2 ** 53, 1e30, -1e30, 1e308];
const EDGE_COUNTS = [127, 128, 16_384, 2 ** 20, 2 ** 28, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1, 2 ** 63];

const bytesOf = (array) => new Uint8Array(array.buffer);

function varint(number) {
  const bytes = [];
  let rest = number;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
  return [...bytes, rest];
}

function splice(bytes, at, removed, added) {
  const tail = bytes.subarray(at + removed);
  const result = new Uint8Array(at + added.length + tail.length);
  result.set(bytes.subarray(0, at));
  result.set(added, at);
  result.set(tail, at + added.length);
  return result;
}

const overwrite = (bytes, at, added) => splice(bytes, at, added.length, added.slice(0, bytes.length - at));

function piece(draw, bytes) {
  const start = draw.whole(0, bytes.length);
  return bytes.subarray(start, start + draw.whole(1, 48));
}

// Those that keep the length are the likeliest, since their results get furthest into a parser.
const MUTATIONS = [
  [6, (draw, bytes, at) => overwrite(bytes, at, [bytes[at] ^ (1 << draw.whole(0, 7))])],
  [4, (draw, bytes, at) => overwrite(bytes, at, [bytes[at] + draw.pick([-2, -1, 1, 2])])],
  [3, (draw, bytes, at) => overwrite(bytes, at, [draw.pick(EDGE_BYTES)])],
  [2, (draw, bytes, at) => overwrite(bytes, at, [draw.whole(0, 255)])],
  [1, (draw, bytes, at) => overwrite(bytes, at, bytesOf(Uint32Array.of(draw.pick(EDGE_WORDS))))],
  [2, (draw, bytes, at) => overwrite(bytes, at, bytesOf(Float32Array.of(draw.pick(EDGE_NUMBERS))))],
  [2, (draw, bytes, at) => overwrite(bytes, at, bytesOf(Float64Array.of(draw.pick(EDGE_NUMBERS))))],
  [3, (draw, bytes, at) => splice(bytes, at, draw.pick([1, 1, 2, 3]), varint(draw.pick(EDGE_COUNTS)))],
  [1, (_, bytes, at) => bytes.slice(0, at)],
  [1, (draw, bytes, at) => splice(bytes, at, draw.whole(1, 8), [])],
  [1, (draw, bytes, at) => splice(bytes, at, 0, piece(draw, bytes))],
  [1, (draw, bytes, at, other) => overwrite(bytes, at, piece(draw, other))],
  [1, (draw, bytes, at, other) => splice(bytes, at, bytes.length, other.subarray(draw.whole(0, other.length)))],
  [0.1, (draw, bytes, at) => splice(bytes, at, 0, new Uint8Array(draw.whole(1, 20_000)).fill(draw.pick(EDGE_BYTES)))],
].map(([weight, apply]) => ({ weight, apply }));

/** A copy with one change or a few. `other` is a second valid input to take pieces from. */
export function mutateBytes(draw, bytes, other = bytes) {
  let result = bytes;
  do result = draw.weighted(MUTATIONS).apply(draw, result, draw.whole(0, Math.max(0, result.length - 1)), other);
  while (draw.chance(0.3));
  return result;
}
