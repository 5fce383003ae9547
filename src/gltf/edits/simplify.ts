import type { TravelKey } from "../../catalog/types.ts";

/** Keeps a clip's entry in the catalog small. What these keys miss stays in the clip, so nothing is lost. */
const MOST_KEYS = 1024;

interface Span {
  from: number;
  to: number;
  /** The key in between that is furthest from the straight line, and how far, in tolerances. */
  worst: number;
  error: number;
}

/** As few of the keys as stay within the tolerances, a distance and an angle, by splitting the worst span first. */
export function simplify(keys: readonly TravelKey[], distance: number, angle: number): TravelKey[] {
  const measure = (from: number, to: number): Span => {
    const span = { from, to, worst: from, error: 0 };
    for (let i = from + 1; i < to; i++) {
      const onLine = between(keys[from], keys[to], keys[i][0]);
      for (let part = 1; part < 5; part++) {
        const error = Math.abs(keys[i][part] - onLine[part]) / (part === 4 ? angle : distance);
        if (error > span.error) Object.assign(span, { worst: i, error });
      }
    }
    return span;
  };
  if (keys.length === 1) return [keys[0]];
  const spans = [measure(0, keys.length - 1)];
  while (spans.length + 1 < MOST_KEYS) {
    const { from, to, worst, error } = spans.reduce((a, b) => (b.error > a.error ? b : a));
    if (error <= 1) break;
    const place = spans.findIndex((span) => span.from === from);
    spans.splice(place, 1, measure(from, worst), measure(worst, to));
  }
  return [keys[0], ...spans.map(({ to }) => keys[to])];
}

/** The travel at each of these times, which are in order. */
export function travelAt(keys: readonly TravelKey[], times: readonly number[]): (readonly number[])[] {
  let next = 0;
  return times.map((time) => {
    while (next + 1 < keys.length && keys[next][0] < time) next++;
    return next === 0 ? keys[0] : between(keys[next - 1], keys[next], time);
  });
}

function between(a: TravelKey, b: TravelKey, time: number): number[] {
  const share = (time - a[0]) / (b[0] - a[0]);
  return a.map((value, part) => value + (b[part] - value) * share);
}
