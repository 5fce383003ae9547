import { describeCause, PlayheadError, printable } from "../../../base/errors.ts";
import type { Channel, Link } from "../../../wire/types.ts";
import { firstPacket } from "../../first-packet.ts";
import { CHECKS_PER_TIMEOUT } from "../../ws/framing.ts";
import { CloseCode, isKick } from "../close-codes.ts";
import { type Answer, CONTROL, PACKET, PACKET_PART, type Request } from "../messages.ts";
import { splitPacket } from "../packet-parts.ts";
import type { ClientRoom } from "./types.ts";

interface SeatOptions {
  key: string;
  timeout: number;
  /** Whether the room's connection is ours to end. */
  ownsRoom: boolean;
  link(channel: Channel): Link;
  opened(id: string): void;
  /** `lost` says how much went: the link alone, the socket while the SDK reconnects, or the room. */
  ended(error: PlayheadError, lost: "link" | "socket" | "room"): void;
}

const ENDINGS = {
  replaced: ["replaced", "The room gave this client's id to a newer connection"],
  refused: ["refused", "The room refused this client"],
  protocol: ["protocol", "The room refused a packet"],
  failed: ["connection-failed", "The room could not be joined"],
};

/** Numbers the links of this page, so that an answer about an earlier one is not taken for the newest's. */
let lines = 0;

/** A room gives each client one link, so two seats in it would take that from each other. */
const seats = new WeakMap<ClientRoom, Seat>();

/** A replica's place in one room, through the SDK's reconnects. */
export class Seat {
  readonly #room: ClientRoom;
  readonly #options: SeatOptions;
  readonly #unbind: (() => void)[];
  readonly #watchdog: ReturnType<typeof setInterval>;
  #line = ++lines;
  #link: Link | undefined;
  #silentChecks = 0;
  #isOver = false;

  constructor(room: ClientRoom, options: SeatOptions) {
    this.#room = room;
    this.#options = options;
    const earlier = seats.get(room);
    if (earlier) earlier.#end("replaced", "connectRoom was called again for this room.", "link");
    seats.set(room, this);
    const listen = <T>(type: string, receive: (message: T) => void) => room.onMessage(type as never, receive as never);
    this.#unbind = [
      listen(CONTROL, (answer: Answer) => this.#answered(answer)),
      listen(PACKET, (packet: Uint8Array) => {
        this.#silentChecks = 0;
        this.#link?.receive(packet);
      }),
    ];
    // These stay registered: the SDK's `remove` can take away another listener than the one named.
    room.onDrop((code) => {
      // This end's own `connection.close()` gives that code too. With a link, the room would have said that it kicks.
      if (code === CloseCode.noStatus && !this.#link) this.#end("refused", "The room sent this client away.", "room");
      else this.#end("connection-lost", `The room's connection dropped (${code}).`, "socket");
    });
    // Deferred, since the SDK calls this before it has confirmed the join to the server.
    room.onReconnect(() => queueMicrotask(() => this.#ask()));
    room.onLeave((code, reason) => {
      const why = `The room was left (${reason ? printable(reason) : code}).`;
      if (code === CloseCode.consented) this.#end("closed", why, "room");
      else this.#end(isKick(code) ? "refused" : "connection-lost", why, "room");
    });
    this.#watchdog = setInterval(() => this.#check(), (options.timeout * 1000) / CHECKS_PER_TIMEOUT);
    if (room.connection.isOpen || room.reconnection.isReconnecting) this.#ask();
    else queueMicrotask(() => this.#end("connection-lost", "The room was already left.", "room"));
  }

  /** Ends it without calling `ended`. */
  close(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    clearInterval(this.#watchdog);
    for (const unbind of this.#unbind) unbind();
    this.#link?.close();
    if (this.#options.ownsRoom) leaveRoom(this.#room);
    else this.#send({ line: 0, key: "" });
  }

  #send(request: Request): void {
    if (this.#room.connection.isOpen) this.#room.send(CONTROL as never, request as never);
  }

  #sendPacket(packet: Uint8Array): void {
    // The SDK would keep packets for later, pushing the user's own messages out of its short queue.
    if (!this.#room.connection.isOpen) return;
    const parts = splitPacket(packet);
    for (const part of parts) this.#room.sendBytes(part === parts.at(-1) ? PACKET : PACKET_PART, part);
  }

  #ask(): void {
    if (!this.#isOver) this.#send({ line: this.#line, key: this.#options.key });
  }

  /** The SDK never notices a server that hangs, or a machine that is gone. */
  #check(): void {
    if (!this.#room.connection.isOpen) return;
    if (++this.#silentChecks > CHECKS_PER_TIMEOUT && this.#options.ownsRoom) {
      this.#room.connection.close(CloseCode.mayTryReconnect, "the room is silent");
    } else if (!this.#link || this.#silentChecks > 1) this.#ask();
  }

  #answered(answer: Answer): void {
    this.#silentChecks = 0;
    if (answer?.line !== this.#line) return;
    if ("ended" in answer) {
      const [code, what] = ENDINGS[answer.ended] ?? ENDINGS.failed;
      this.#end(code, `${what} (${describeCause(answer.reason)}).`, "link");
    } else if (!this.#link) this.#open(answer.client);
  }

  #open(id: string): void {
    try {
      this.#link = this.#options.link({
        send: (packet) => this.#sendPacket(packet),
        close: (reason) =>
          this.#end(reason.startsWith("protocol") ? "protocol" : "closed", `The replica hung up (${reason}).`, "link"),
      });
    } catch (cause) {
      this.#end("closed", `This replica cannot join the room: ${describeCause(cause)}`, "link");
      return;
    }
    this.#sendPacket(firstPacket());
    this.#options.opened(id);
  }

  #end(code: string, message: string, lost: "link" | "socket" | "room"): void {
    if (this.#isOver) return;
    const link = this.#link;
    this.#link = undefined;
    this.#line = ++lines;
    this.#silentChecks = 0;
    link?.close();
    this.#options.ended(new PlayheadError(code, message), lost);
  }
}

/** Leaves for good, even if the SDK is in the middle of reconnecting. */
export function leaveRoom(room: ClientRoom): void {
  room.reconnection.enabled = false;
  if (room.connection.isOpen) room.leave();
  else room.onReconnect(() => queueMicrotask(() => room.leave()));
}
