import { describeCause, PlayheadError, printable } from "../../base/errors.ts";
import type { Channel, Link } from "../../wire/types.ts";
import { firstPacket } from "../first-packet.ts";
import { CHECKS_PER_TIMEOUT, CLOSE_CODES, closeReason, type Hello } from "./framing.ts";
import type { ConnectOptions, Socket } from "./types.ts";

/** With more than this unsent, packets are dropped: the replica repeats whatever still matters. */
const MAX_UNSENT_BYTES = 256 * 1024;

interface LineOptions extends Pick<ConnectOptions, "intercept"> {
  /** The server, for messages. */
  address: string;
  link(channel: Channel): Link;
  opened(id: string): void;
  ended(error: PlayheadError): void;
}

/** One socket's life, from the attempt to its end. */
export class Line {
  readonly #socket: Socket;
  readonly #options: LineOptions;
  #link: Link | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  #silentChecks = 0;
  #isOver = false;

  constructor(socket: Socket, options: LineOptions) {
    this.#socket = socket;
    this.#options = options;
    let detail = "";
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }) => this.#receive(data));
    socket.addEventListener("error", (event) => {
      if ("message" in event) detail = describeCause(event.message);
    });
    socket.addEventListener("close", ({ code, reason }) => this.#closedByServer(code, printable(reason) || detail));
  }

  /** Ends it without calling `ended`. */
  close(code: number = CLOSE_CODES.left, reason = ""): void {
    if (this.#isOver) return;
    this.#isOver = true;
    clearInterval(this.#watchdog);
    this.#link?.close();
    this.#socket.close(code, closeReason(reason));
    // A dead server never answers the closing handshake, and `ws` would hold the process for 30 s.
    if (this.#socket.terminate) setTimeout(() => this.#socket.terminate?.(), 1000).unref?.();
  }

  #receive(data: unknown): void {
    if (this.#isOver) return;
    this.#silentChecks = 0;
    if (typeof data === "string") {
      if (!this.#link) this.#open(data);
      return;
    }
    this.#carry(new Uint8Array(data as ArrayBuffer), "down");
  }

  #open(text: string): void {
    const hello = parseHello(text);
    if (!hello) {
      this.#end("protocol", "is not a Playhead server. Check the URL.", CLOSE_CODES.protocol);
      return;
    }
    try {
      this.#link = this.#options.link({
        send: (packet) => this.#carry(packet, "up"),
        close: (reason) => this.#closedByReplica(reason),
      });
    } catch (cause) {
      this.#end("closed", `cannot be joined by this replica: ${describeCause(cause)}`);
      return;
    }
    this.#socket.send(firstPacket());
    this.#watchdog = setInterval(
      () => {
        if (++this.#silentChecks > CHECKS_PER_TIMEOUT)
          this.#end("connection-lost", `was silent for ${hello.timeout} s.`);
      },
      (hello.timeout * 1000) / CHECKS_PER_TIMEOUT,
    );
    this.#options.opened(hello.client);
  }

  #carry(packet: Uint8Array, direction: "up" | "down"): void {
    const forward = () => {
      if (this.#isOver) return;
      if (direction === "down") this.#link?.receive(packet);
      else if (this.#socket.bufferedAmount < MAX_UNSENT_BYTES) this.#socket.send(packet as Uint8Array<ArrayBuffer>);
    };
    if (this.#options.intercept) this.#options.intercept(packet, forward, direction);
    else forward();
  }

  #closedByReplica(reason: string): void {
    if (reason.startsWith("protocol")) this.#end("protocol", `sent a bad packet (${reason}).`, CLOSE_CODES.protocol);
    else this.#end("closed", `is no longer this replica's server (${reason}).`);
  }

  #closedByServer(code: number, reason: string): void {
    const why = reason ? ` (${reason}).` : ".";
    if (code === CLOSE_CODES.replaced) this.#end("replaced", "gave this client's id to a newer connection.");
    else if (code === CLOSE_CODES.refused) this.#end("refused", `refused this client${why}`);
    else if (code === CLOSE_CODES.protocol) this.#end("protocol", `refused a packet${why}`);
    else if (this.#link) this.#end("connection-lost", `is no longer connected${why}`);
    else this.#end("connection-failed", `could not be joined${why}`);
  }

  #end(code: string, what: string, closeCode?: number): void {
    if (this.#isOver) return;
    this.close(closeCode);
    this.#options.ended(new PlayheadError(code, `${this.#options.address} ${what}`));
  }
}

function parseHello(text: string): Hello | undefined {
  try {
    const hello = JSON.parse(text);
    return typeof hello.client === "string" && hello.timeout > 0 ? hello : undefined;
  } catch {
    return undefined;
  }
}
