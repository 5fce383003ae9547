import type { Summary } from "../base/summary.ts";
import type { ReplicaMetrics } from "../replica/types.ts";
import { element, setText } from "./dom.ts";

/** In seconds. A connected replica asks for the time at least every two seconds, so answers seldom stop for this long. */
const SILENCE = 3;

/** A replica's metrics as text: the clock and the traffic always in sight, and the rest folded away. */
export class Figures {
  readonly connection = element("span", "connection");
  readonly headline = element("dl", "headline");
  readonly #rest = element("dl");
  readonly details = element("details", "", element("summary", "", "Metrics"), this.#rest);
  /** The last few readings, since traffic comes in bursts. */
  readonly #readings: { metrics: ReplicaMetrics; at: number }[] = [];
  #heard = { packets: -1, at: 0, connection: "" };
  #isLive = false;

  /** Takes a reading, and shows the state of the connection. */
  read(metrics: ReplicaMetrics, at: number): void {
    if (this.#readings.push({ metrics, at }) > 5) this.#readings.shift();
    const { packetsReceived: packets, connection } = metrics;
    if (packets !== this.#heard.packets || connection !== this.#heard.connection) {
      this.#heard = { packets, at, connection };
    }
    const silence = at - this.#heard.at;
    const isSilent = connection === "connected" && silence >= SILENCE;
    this.#isLive = connection === "connected" && !isSilent;
    this.connection.dataset.state = isSilent ? "silent" : connection;
    setText(this.connection, isSilent ? `nothing heard for ${Math.floor(silence)} s` : connection);
  }

  /** Shows the figures of the last reading. */
  show(): void {
    const before = this.#readings[0];
    const { metrics, at } = this.#readings[this.#readings.length - 1];
    const rate = (total: "bytesReceived" | "bytesSent") =>
      at > before.at ? `${bytes((metrics[total] - before.metrics[total]) / (at - before.at))}/s` : "–";
    const { clock, lateBind } = metrics;
    showPairs(this.headline, {
      "Round trip": clock && this.#isLive ? milliseconds(clock.roundTrip) : "–",
      "Clock offset": clock ? `${(Math.round(clock.offset * 1000) / 1000).toFixed(3)} s` : "–",
      Down: rate("bytesReceived"),
      Up: rate("bytesSent"),
    });
    showPairs(this.#rest, {
      "Waiting playbacks": `${metrics.pending}, at most ${metrics.peakPending}`,
      "Unanswered requests": `${metrics.pendingRequests}`,
      "Resident content": bytes(metrics.contentBytes),
      "Wait for an evaluator": summary(metrics.pendingDwell),
      "Wait for content": summary(metrics.contentGap),
      "Error at the first pose": summary(metrics.bindError),
      "Missed playbacks": `${lateBind.phaseAligned} joined, ${lateBind.replayOnce} replayed, ${lateBind.expireIfMissed} expired`,
      "Stale loads": `${metrics.staleDrops}`,
      "Evaluator changes": `${metrics.evaluatorRebuilds} to another mesh, ${metrics.sameMeshNoops} to the same`,
      Resurrections: `${metrics.resurrections}`,
      Received: `${bytes(metrics.bytesReceived)} in ${metrics.packetsReceived} packets`,
      Sent: `${bytes(metrics.bytesSent)} in ${metrics.packetsSent} packets`,
    });
  }
}

function showPairs(list: HTMLDListElement, pairs: Record<string, string>): void {
  Object.entries(pairs).forEach(([label, value], i) => {
    const row = list.children[i] ?? list.appendChild(element("div", "", element("dt", "", label), element("dd")));
    setText(row.children[1], value);
  });
}

function milliseconds(seconds: number): string {
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

function bytes(count: number): string {
  if (count < 1000) return `${Math.round(count)} B`;
  return count < 1e6 ? `${(count / 1000).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`;
}

function summary({ count, mean, max }: Summary): string {
  return count === 0 ? "–" : `mean ${milliseconds(mean)}, at most ${milliseconds(max)}, of ${count}`;
}
