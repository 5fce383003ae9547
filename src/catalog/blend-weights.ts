import { clamp } from "../base/numbers.ts";

/** Writes one weight for each point into `out`. They sum to 1, are continuous, and are exact at the points. */
export type BlendWeights = (x: number, y: number, out: number[]) => void;

/** A fainter clip gets no layer. */
const FAINTEST = 1e-6;

type Point = readonly [number, number];

/**
 * Gradient bands: a point's weight falls linearly towards each other point, and the steepest fall counts.
 * Outside the points, the nearest edge holds.
 */
export function blendWeights(places: readonly (readonly number[])[]): BlendWeights {
  const points = places.map((at): Point => [Math.fround(at[0]), Math.fround(at[1] ?? 0)]);
  if (places[0].length === 1) return lineWeights(points.map(([x]) => x));
  const hull = convexHull(points);
  const inside = [0, 0];
  return (wantedX, wantedY, out) => {
    clampToHull(hull, wantedX, wantedY, inside);
    let total = 0;
    for (let i = 0; i < points.length; i++) {
      const point = points[i];
      let weight = 1;
      for (const other of points)
        if (other !== point) weight = Math.min(weight, 1 - along(point, other, inside[0], inside[1]));
      out[i] = weight > FAINTEST ? weight : 0;
      total += out[i];
    }
    for (let i = 0; i < points.length; i++) out[i] /= total;
  };
}

/** What gradient bands come to in one dimension, at a fraction of their cost. */
function lineWeights(places: readonly number[]): BlendWeights {
  const order = [...places.keys()].sort((a, b) => places[a] - places[b]);
  return (x, _, out) => {
    for (let i = 0; i < places.length; i++) out[i] = 0;
    let next = Math.min(1, order.length - 1);
    while (next < order.length - 1 && places[order[next]] < x) next++;
    const below = order[Math.max(0, next - 1)];
    const above = order[next];
    const share = below === above ? 1 : (x - places[below]) / (places[above] - places[below]);
    const kept = share <= FAINTEST ? 0 : share >= 1 - FAINTEST ? 1 : share;
    out[below] = 1 - kept;
    out[above] = kept;
  };
}

/** How far (x, y) is along the way from a to b: 0 at a, 1 at b. */
function along(a: Point, b: Point, x: number, y: number): number {
  const dx = b[0] - a[0];
  const dy = b[1] - a[1];
  return a === b ? 0 : ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy);
}

function leftOf(a: Point, b: Point, x: number, y: number): number {
  return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

/** Anticlockwise. Points on one line give its two ends. */
function convexHull(points: readonly Point[]): readonly Point[] {
  if (points.length < 3) return points;
  const half = (sorted: readonly Point[]) => {
    const chain: Point[] = [];
    for (const point of sorted) {
      while (chain.length > 1 && leftOf(chain[chain.length - 2], chain[chain.length - 1], ...point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.reverse())];
}

function clampToHull(hull: readonly Point[], x: number, y: number, out: number[]): void {
  let isInside = hull.length > 2;
  let nearest = Infinity;
  for (let i = 0; i < hull.length; i++) {
    const a = hull[i];
    const b = hull[(i + 1) % hull.length];
    if (leftOf(a, b, x, y) < 0) isInside = false;
    const share = clamp(along(a, b, x, y), 0, 1);
    const edgeX = a[0] + (b[0] - a[0]) * share;
    const edgeY = a[1] + (b[1] - a[1]) * share;
    const distance = (edgeX - x) ** 2 + (edgeY - y) ** 2;
    if (distance < nearest) {
      nearest = distance;
      out[0] = edgeX;
      out[1] = edgeY;
    }
  }
  if (isInside) {
    out[0] = x;
    out[1] = y;
  }
}
