import type { Writable } from "node:stream";
import type { WebSocket } from "ws";
import type { Channel, Link } from "../../wire/types.ts";
import { CHECKS_PER_TIMEOUT, CLOSE_CODES, closeReason, type Hello } from "../ws/framing.ts";
import { binaryFrame } from "./frame.ts";
import type { Settings } from "./settings.ts";
import type { LeaveReason } from "./types.ts";

/** How long the other end has to answer a close frame. */
const CLOSE_GRACE_MS = 1000;

const CODE_FOR: Record<LeaveReason, number> = {
  ...CLOSE_CODES,
  closed: CLOSE_CODES.left,
  timeout: CLOSE_CODES.left,
  kicked: CLOSE_CODES.refused,
};

export function hangUp(socket: WebSocket, code: number, reason: string): void {
  if (socket.readyState === socket.CLOSED) return;
  socket.close(code, closeReason(reason));
  const timer = setTimeout(() => socket.terminate(), CLOSE_GRACE_MS);
  socket.once("close", () => clearTimeout(timer));
}

/** One accepted socket, as the authority's channel. */
export class Session implements Channel {
  readonly takesViews = true;
  link: Link | undefined;
  readonly #socket: WebSocket;
  /** What `#socket` writes to. With compression off `ws` queues nothing itself, so the order is kept. */
  readonly #stream: Writable;
  readonly #settings: Settings;
  readonly #onEnd: (reason: LeaveReason, detail: string) => void;
  #isOver = false;
  #isGreeted = false;
  #hasSent = false;
  #silentChecks = 0;
  #messages = 0;
  #countingSince = performance.now();

  constructor(
    socket: WebSocket,
    stream: Writable,
    settings: Settings,
    onEnd: (reason: LeaveReason, detail: string) => void,
  ) {
    this.#socket = socket;
    this.#stream = stream;
    this.#settings = settings;
    this.#onEnd = onEnd;
    socket.on("message", (packet: Buffer, isBinary) => {
      this.#heard();
      if (!isBinary) this.end("protocol", "protocol: packets are binary messages, not text");
      else if (!this.#isOver) this.link?.receive(packet);
    });
    socket.on("pong", () => this.#heard());
    // Answered here and not by `ws`, which would pile up pongs for a client that pings and never reads.
    socket.on("ping", (data) => {
      this.#heard();
      if (!this.congested()) socket.pong(data);
    });
    socket.on("error", (error) => this.end("protocol", `protocol: ${error.message}`));
    socket.on("close", () => this.end("closed"));
  }

  send(packet: Uint8Array): void {
    if (this.#isOver || this.#socket.readyState !== this.#socket.OPEN) return;
    this.#hasSent = true;
    this.#stream.write(binaryFrame(packet));
  }

  congested(): boolean {
    return this.#socket.bufferedAmount > this.#settings.maxBuffered;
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
    if (++this.#silentChecks > CHECKS_PER_TIMEOUT) this.end("timeout", `silent for ${this.#settings.timeout} s`);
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
    hangUp(this.#socket, CODE_FOR[reason], detail);
    this.#onEnd(reason, detail);
  }

  #heard(): void {
    this.#silentChecks = 0;
    if (++this.#messages < this.#settings.maxMessagesPerSecond || this.#socket.isPaused) return;
    const restOfSecond = this.#countingSince + 1000 - performance.now();
    this.#messages = 0;
    this.#countingSince = performance.now() + Math.max(0, restOfSecond);
    if (restOfSecond <= 0) return;
    this.#socket.pause();
    setTimeout(() => this.#socket.resume(), restOfSecond).unref();
  }
}
