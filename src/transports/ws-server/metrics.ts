import { Counter, Gauge } from "prom-client";
import type { Authority } from "../../authority/authority.ts";
import type { AuthorityMetrics } from "../../authority/types.ts";
import { PlayheadError, quote } from "../../base/errors.ts";
import { anAuthority, text, withMethods } from "../options.ts";

/** What is used of a prom-client `Registry`, so that a copy of another version fits too. */
export interface MetricsRegistry {
  /** Adds a metric. */
  registerMetric(metric: never): void;
  /** The metric of this name, if it has one. */
  getSingleMetric(name: string): unknown;
}

type Labels = Record<string, string>;
type Reading = (metrics: AuthorityMetrics) => number | Partial<Record<string, number>>;

/** Names that end in _total are counters. A reading that is not a number is split by the label `reason`. */
const METRICS: [name: string, help: string, read: Reading][] = [
  ["playhead_peers", "Connected peers.", (m) => m.peers],
  ["playhead_hosts", "Hosts.", (m) => m.hosts],
  ["playhead_playbacks", "Playbacks that are not done.", (m) => m.playbacks],
  ["playhead_sent_bytes_total", "Bytes of packets sent.", (m) => m.bytesSent],
  ["playhead_received_bytes_total", "Bytes of packets received.", (m) => m.bytesReceived],
  ["playhead_sent_packets_total", "Packets sent.", (m) => m.packetsSent],
  ["playhead_received_packets_total", "Packets received.", (m) => m.packetsReceived],
  ["playhead_refusals_total", "Requests and claims refused.", (m) => m.refusals],
  ["playhead_protocol_errors_total", "Links closed for a bad packet.", (m) => m.protocolErrors],
  ["playhead_dropped_packets_total", "Packets ignored for a client's budget.", (m) => m.overBudget.droppedPackets],
  ["playhead_flood_closes_total", "Links closed for a flood.", (m) => m.overBudget.closedLinks],
  ["playhead_ticks_total", "Calls of update().", (m) => m.tick.count],
  ["playhead_tick_seconds_total", "Time spent in update().", (m) => m.tick.count * m.tick.mean],
  ["playhead_tick_max_seconds", "The longest update() so far.", (m) => m.tick.max],
];

const registered = new WeakMap<MetricsRegistry, Map<string, Authority>>();

/**
 * Has a prom-client registry read `authority.metrics()` on each scrape. Authorities that share a registry are told
 * apart by `name`, which becomes the label `authority`. Returns the function that removes this one.
 *
 * @example
 * registerMetrics(authority, promClient.register, "lobby");
 */
export function registerMetrics(authority: Authority, registry: MetricsRegistry, name?: string): () => void {
  anAuthority(authority, "The first argument of registerMetrics");
  withMethods("a prom-client Registry", "registerMetric", "getSingleMetric")(registry, "registry");
  if (name !== undefined) text(name, "name");
  const label = name ?? "";
  const authorities = registered.get(registry) ?? new Map<string, Authority>();
  if (authorities.has(label)) {
    throw new PlayheadError("bad-argument", `This registry has an authority named ${quote(label)}. Give another name.`);
  }
  registered.set(registry, authorities.set(label, authority));
  for (const [metric, help, read] of METRICS) {
    if (!registry.getSingleMetric(metric))
      registry.registerMetric(createMetric(metric, help, read, authorities) as never);
  }
  return () => {
    if (authorities.get(label) === authority) authorities.delete(label);
  };
}

function createMetric(name: string, help: string, read: Reading, authorities: Map<string, Authority>) {
  const config = { name, help, labelNames: ["authority", "reason"], registers: [], collect };
  const metric = name.endsWith("_total") ? new Counter(config) : new Gauge(config);
  function collect(): void {
    metric.reset();
    for (const [label, authority] of authorities) {
      const labels: Labels = label ? { authority: label } : {};
      const reading = read(authority.metrics());
      if (typeof reading === "number") metric.inc(labels, reading);
      else for (const [reason, count] of Object.entries(reading)) metric.inc({ ...labels, reason }, count);
    }
  }
  return metric;
}
