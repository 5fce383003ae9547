import { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import type { Channel, Link } from "../../wire/types.ts";
import { RateMeter } from "../rate-meter.ts";
import { CHECKS_PER_TIMEOUT, CLOSE_CODES, type Hello } from "../ws/framing.ts";
import { writeFrame } from "./frames.ts";
import { hangUp } from "./hang-up.ts";
import type { Settings } from "./settings.ts";
import type { LeaveReason } from "./types.ts";

/** However small they are: each unsent message also holds a few objects, and the pooled buffer that it lies in. */
const MOST_UNSENT_MESSAGES = 256;

/** So that a client just over its rate costs few timers. */
const SHORTEST_PAUSE_MS = 50;

const CODE_FOR: Record<LeaveReason, number> = {
  ...CLOSE_CODES,
  closed: CLOSE_CODES.left,
  timeout: CLOSE_CODES.left,
  kicked: CLOSE_CODES.refused,
};

/** One accepted socket, as the authority's channel. */
export class Session implements Channel {
  readonly reliable = true;
  readonly borrowsPackets = true;
  link: Link | undefined;
  readonly #socket: WebSocket;
  /** What `#socket` reads from and writes to. */
  readonly #stream: Duplex;
  readonly #isSocket: boolean;
  readonly #settings: Settings;
  readonly #onEnd: (reason: LeaveReason, detail: string) => void;
  readonly #messages: RateMeter;
  /** Reads are metered too, since a message can be sent a byte at a time. */
  readonly #reads: RateMeter;
  #isOver = false;
  #isGreeted = false;
  #hasSent = false;
  #silentChecks = 0;
  /** Checks since it opened, while no packet has come. Undefined once one has. */
  #checksWithoutPacket: number | undefined = 0;
  /** Messages sent since the send buffer was last empty. */
  #unsentMessages = 0;
  #resumeAt = 0;

  constructor(
    socket: WebSocket,
    stream: Duplex,
    settings: Settings,
    onEnd: (reason: LeaveReason, detail: string) => void,
  ) {
    this.#socket = socket;
    this.#stream = stream;
    this.#isSocket = stream instanceof Socket;
    this.#settings = settings;
    this.#onEnd = onEnd;
    this.#messages = new RateMeter(settings.maxMessagesPerSecond);
    this.#reads = new RateMeter(settings.maxMessagesPerSecond);
    stream.on("data", () => this.#holdBack(this.#reads.count()));
    socket.on("message", (packet: Buffer, isBinary) => {
      this.#heard();
      this.#checksWithoutPacket = undefined;
      if (!isBinary) this.end("protocol", "protocol: packets are binary messages, not text");
      else if (!this.#isOver) this.link?.receive(packet);
    });
    socket.on("pong", () => this.#heard());
    // Answered here and not by `ws`, which would pile up pongs for a client that pings and never reads.
    socket.on("ping", (data) => {
      this.#heard();
      if (this.#isOver || socket.isPaused || this.congested()) return;
      this.#countUnsent();
      socket.pong(Buffer.from(data));
    });
    socket.on("error", (error) => this.end("protocol", `protocol: ${error.message}`));
    socket.on("close", () => this.end("closed"));
  }

  send(packet: Uint8Array): void {
    if (this.#isOver || this.#socket.readyState !== this.#socket.OPEN) return;
    this.#hasSent = true;
    this.#countUnsent();
    writeFrame(this.#stream, this.#isSocket, packet);
  }

  congested(): boolean {
    const bytes = this.#stream.writableLength;
    return bytes > 0 && (bytes > this.#settings.maxBuffered || this.#unsentMessages >= MOST_UNSENT_MESSAGES);
  }

  close(reason: string): void {
    this.end(reason === "replaced" ? "replaced" : reason.startsWith("protocol") ? "protocol" : "failed", reason);
  }

  /** A plain WebSocket that asked for no subprotocol gets packets and nothing else. */
  greet(client: string): void {
    this.#isGreeted = !this.#isOver && this.#socket.protocol !== "";
    if (this.#isGreeted) this.#socket.send(JSON.stringify({ client, timeout: this.#settings.timeout } satisfies Hello));
  }

  /** Drops a dead line, and keeps a quiet one known to be alive: a hidden tab calls no `update()`. */
  check(): void {
    const { timeout } = this.#settings;
    const isMute = this.#checksWithoutPacket !== undefined && ++this.#checksWithoutPacket > CHECKS_PER_TIMEOUT;
    if (++this.#silentChecks > CHECKS_PER_TIMEOUT) this.end("timeout", `silent for ${timeout} s`);
    else if (isMute) this.end("timeout", `no hello within ${timeout} s`);
    else if (!this.congested()) {
      if (this.#silentChecks > 1) this.#socket.ping();
      // Pages cannot see pings.
      if (this.#isGreeted && !this.#hasSent) this.#socket.send("");
    }
    this.#hasSent = false;
  }

  end(reason: LeaveReason, detail: string = reason): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.link?.close();
    hangUp(this.#socket, this.#stream, CODE_FOR[reason], detail);
    this.#onEnd(reason, detail);
  }

  /** Counts a message that is about to be sent. */
  #countUnsent(): void {
    if (this.#stream.writableLength === 0) this.#unsentMessages = 0;
    this.#unsentMessages++;
  }

  #heard(): void {
    this.#silentChecks = 0;
    this.#holdBack(this.#messages.count());
  }

  /** Stops reading. One read can hold thousands of tiny messages, so each of them makes the wait longer. */
  #holdBack(ms: number): void {
    if (ms === 0) return;
    this.#resumeAt = Math.max(this.#resumeAt, performance.now() + Math.max(ms, SHORTEST_PAUSE_MS));
    if (this.#socket.isPaused) return;
    this.#socket.pause();
    const resumeIfDue = () => {
      const left = this.#resumeAt - performance.now();
      if (left <= 0) this.#socket.resume();
      else if (!this.#isOver) setTimeout(resumeIfDue, left).unref();
    };
    resumeIfDue();
  }
}
