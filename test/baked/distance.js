/** How far apart two models put any point 10 cm along an axis of one of their first `nodes` nodes, through a clip. */
export function worstDistance(first, second, clip, nodes) {
  let worst = 0;
  for (let step = 0; step <= 50; step++) {
    const time = (first.catalog.get(clip).duration * step) / 50;
    const poses = [first, second].map((model) =>
      model.pose([{ content: model.catalog.get(clip), track: "base", time, weight: 1 }]),
    );
    for (let node = 0; node < nodes; node++) {
      const [a, b] = poses.map((pose) => [...pose.worldMatrix(node)]);
      for (const axis of [0, 4, 8]) {
        const along = 0.1 / Math.hypot(...a.slice(axis, axis + 3));
        const apart = [0, 1, 2].map((i) => a[12 + i] - b[12 + i] + along * (a[axis + i] - b[axis + i]));
        worst = Math.max(worst, Math.hypot(...apart));
      }
    }
  }
  return worst;
}
