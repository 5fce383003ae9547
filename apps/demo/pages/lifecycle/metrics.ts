import type { ReplicaMetrics, Summary } from "playhead";
import { el, setText } from "../common/dom.ts";

const mean = ({ count, mean }: Summary) => (count === 0 ? "–" : Math.round(mean * 1000));

const ROWS: Record<string, (metrics: ReplicaMetrics) => number | string> = {
  pending: (m) => m.pending,
  peakPending: (m) => m.peakPending,
  pendingRequests: (m) => m.pendingRequests,
  "pendingDwell, ms": (m) => mean(m.pendingDwell),
  "contentGap, ms": (m) => mean(m.contentGap),
  "bindError, ms": (m) => mean(m.bindError),
  phaseAligned: (m) => m.lateBind.phaseAligned,
  replayOnce: (m) => m.lateBind.replayOnce,
  expireIfMissed: (m) => m.lateBind.expireIfMissed,
  staleDrops: (m) => m.staleDrops,
  sameMeshNoops: (m) => m.sameMeshNoops,
  evaluatorRebuilds: (m) => m.evaluatorRebuilds,
  resurrections: (m) => m.resurrections,
};

/** A column of live figures for each replica. */
export function metricsTable(columns: Record<string, () => ReplicaMetrics | undefined>) {
  const sources = Object.values(columns);
  const rows = Object.entries(ROWS).map(([name, read]) => ({ name, read, cells: sources.map(() => el("td")) }));
  const element = el(
    "table",
    "metrics",
    el("tr", "", el("td"), ...Object.keys(columns).map((name) => el("th", "", name))),
    ...rows.map(({ name, cells }) => el("tr", "", el("th", "", name), ...cells)),
  );
  function update(): void {
    for (const [column, source] of sources.entries()) {
      const metrics = source();
      for (const { read, cells } of rows) setText(cells[column], String(metrics ? read(metrics) : "–"));
    }
  }
  return { element, update };
}
