import { type DownPacket, readDownPacket } from "../../wire/down-reader.ts";
import { ACK_DELAY, LATE_ACK_DELAY, STATE_FLAG, UP } from "../../wire/format.ts";
import { Line, writeHeader } from "../../wire/packet.ts";
import type { Channel, Link } from "../../wire/types.ts";
import { RUN_BYTES, toTicks, Writer } from "../../wire/writer.ts";
import type { ReplicaState } from "../replica-state.ts";
import { Mirror } from "./mirror.ts";
import { Pinger } from "./pinger.ts";
import { Receipts } from "./receipts.ts";
import { RemoteRun } from "./remote-run.ts";

/** Without an acknowledgement the authority's window would soon be full. */
const ACK_AFTER_BYTES = 32 * 1024;

/** The replica's end of one connection. */
export class Connection<Content> implements Link {
  readonly line: Line;
  mirror: Mirror<Content> | undefined;
  /** It has the catalog and a clock estimate. */
  isReady = false;
  readonly #replica: ReplicaState<Content>;
  readonly #tag: number;
  readonly #out = new Writer();
  readonly #pinger = new Pinger();
  readonly #receipts = new Receipts();
  #run: RemoteRun | undefined;
  #pinCount = 0;
  #latest: { sentAt: number; receivedAt: number } | undefined;
  #ackDueAt = Infinity;
  #unacknowledgedBytes = 0;

  constructor(replica: ReplicaState<Content>, channel: Channel) {
    this.#replica = replica;
    this.#tag = (replica.local.run + ++replica.connectionsMade) % 2 ** 16;
    this.line = new Line(channel, "the authority", replica.events, replica.traffic, () => {
      this.mirror = undefined;
    });
  }

  // Arrows, so that they can be handed to a socket as they are.
  readonly receive = (packet: Uint8Array): void => {
    this.line.receive(packet, this.#handle);
  };

  readonly close = (): void => this.line.close();

  /** Sends what is due: a ping, an acknowledgement, requests. */
  flush(now: number): void {
    const { outbox } = this.#replica;
    const run = this.isReady ? this.#run : undefined;
    let requests = run && this.line.isOpen ? outbox.due(now, run) : [];
    while (this.line.isOpen && (requests.length > 0 || now >= this.#ackDueAt || this.#pinger.isDue(now))) {
      const out = this.#out;
      this.#writeStart(now);
      if (run && outbox.lastNumber > 0) {
        out.section(UP.requests, () => {
          requests = outbox.write(out, requests, run, now);
        });
      }
      outbox.countPacket(out.length);
      this.line.send(out.take());
    }
  }

  #writeStart(now: number): void {
    const out = this.#out;
    const latest = this.#latest;
    writeHeader(out, this.#tag);
    if (!latest) out.section(UP.hello, () => out.fixed(this.#replica.local.run, RUN_BYTES));
    if (this.#pinger.isDue(now)) out.section(UP.ping, () => out.byte(this.#pinger.send(now, latest?.sentAt ?? 0)));
    if (latest) out.section(UP.echo, () => out.uint(toTicks(latest.sentAt + now - latest.receivedAt)));
    if (latest) out.section(UP.ack, () => this.#receipts.write(out));
    this.#ackDueAt = Infinity;
    this.#unacknowledgedBytes = 0;
  }

  readonly #handle = (bytes: Uint8Array): void => {
    const replica = this.#replica;
    const now = replica.clock.now();
    const packet = readDownPacket(bytes, this.#tag, this.#run?.id ?? 0, replica.limits);
    if (!packet) return;
    const { welcome, sentAt } = packet;
    if (welcome && !this.#run) {
      this.#run =
        replica.run?.id === welcome.run ? replica.run : new RemoteRun(welcome.run, welcome.features, replica.limits);
      this.#pinCount = welcome.pinCount;
      this.mirror = new Mirror(replica, this.#run);
    }
    const run = this.#run;
    if (!run) return;
    // The newest stamp, so that the authority measures the line and not a packet that was held up or repeated.
    if (!this.#latest || sentAt > this.#latest.sentAt) this.#latest = { sentAt, receivedAt: now };
    this.#pinger.receive(packet, now, run.clock);
    this.#unacknowledgedBytes += bytes.length;
    this.#takeState(packet, run, now);
    if (replica.hasFrames(now)) replica.hosts.catchUp(now);
    else this.sendWithoutFrames(now);
  };

  /** In a hidden tab the news waits in the mirror, but the hello, commands and acknowledgements still go up. */
  sendWithoutFrames(now = this.#replica.clock.now()): void {
    const { outbox } = this.#replica;
    if (this.#replica.hasFrames(now)) return;
    if (!outbox.isEmpty || !this.isReady) {
      outbox.update(now);
      this.flush(now);
    }
    if (this.#ackDueAt === Infinity) return;
    this.#writeStart(now);
    this.line.send(this.#out.take());
  }

  #takeState({ state, pins, answers, entries, sentAt }: DownPacket, run: RemoteRun, now: number): void {
    const isNew = state !== undefined && this.#receipts.isWanted(state.number);
    const hasAllPins = !isNew || !pins.map((pin) => run.learn(pin)).includes(false);
    if (!this.isReady && run.clock.steps > 0 && run.hasPins(this.#pinCount)) {
      this.isReady = true;
      this.#replica.welcomed(run);
    }
    if (!isNew || !this.mirror) return;
    // What cannot be used yet goes unacknowledged, and so comes again.
    const lacksPin = entries.some(
      (entry) =>
        "patches" in entry && entry.patches.some(({ pinIndex }) => pinIndex !== undefined && !run.pinAt(pinIndex)),
    );
    if (lacksPin || (!this.isReady && answers.length + entries.length + (state.flags & STATE_FLAG.joinComplete) > 0))
      return;
    const prepared = this.mirror.prepare(entries, sentAt);
    for (const answer of answers) this.#replica.outbox.answered(answer, sentAt);
    const isTaken = this.mirror.apply(entries, prepared, state.number, sentAt) && hasAllPins;
    if (state.flags & STATE_FLAG.joinComplete)
      this.mirror.dropUntold(state.flags & STATE_FLAG.partialView ? "hidden" : "destroyed", sentAt);
    if (!isTaken) return;
    const isUrgent =
      this.#receipts.add(state.number) ||
      state.flags & STATE_FLAG.ackNow ||
      this.#unacknowledgedBytes > ACK_AFTER_BYTES;
    const delay = state.flags & STATE_FLAG.ackLate ? LATE_ACK_DELAY : ACK_DELAY;
    this.#ackDueAt = Math.min(this.#ackDueAt, isUrgent ? now : now + delay);
  }
}
