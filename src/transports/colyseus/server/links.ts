import type { Authority } from "../../../authority/authority.ts";
import type { Peer } from "../../../authority/types.ts";
import { describeCause } from "../../../base/errors.ts";
import type { Link } from "../../../wire/types.ts";
import { anonymousId, IDENTIFY_FAILED, type Refusal, verdictOf } from "../../identity.ts";
import { closingWith } from "../../peer.ts";
import { RateMeter } from "../../rate-meter.ts";
import type { Reporter } from "../../reporter.ts";
import { CloseCode, isKick } from "../close-codes.ts";
import { type Answer, CONTROL, type Ending, PACKET, type Request } from "../messages.ts";
import { PacketJoiner } from "../packet-parts.ts";
import type { RoomClient, ServeRoomOptions } from "./types.ts";

/** Colyseus's `ClientState.JOINED`. Before it, messages pile up in a queue with no bound. */
const JOINED = 1;

/** New links for one client in a second. Each runs `identify` and `onJoin`, and sends the client the whole room. */
const LINKS_PER_SECOND = 2;
/** Messages in a second that the authority's budget does not see: requests for a link, and packets without one. */
const STRAY_MESSAGES_PER_SECOND = 500;

interface HeldLink {
  line: number;
  link: Link;
  peer: Peer;
  joiner: PacketJoiner;
  /** Ends it, and tells the client why. */
  end(ended: Ending, reason: string): void;
}

/** The socket of the `ws` transport, or the wrapper of the uWebSockets one. */
interface TransportSocket {
  bufferedAmount?: number;
  terminate?(): void;
  ws?: { getBufferedAmount?(): number };
}

type LinkOptions<Client extends RoomClient> = Pick<
  ServeRoomOptions<Client>,
  "identify" | "onJoin" | "onLeave" | "maxBuffered"
> & { timeout: number };

/** Turns the clients of a room into the authority's peers. */
export class Links<Client extends RoomClient> {
  readonly peers = new Map<string, Peer>();
  readonly #links = new Map<Client, HeldLink>();
  /** Links on which no packet has come, and when each was last asked for. */
  readonly #mute = new Map<Client, number>();
  readonly #meters = new WeakMap<Client, { links: RateMeter; strays: RateMeter }>();
  readonly #authority: Authority;
  readonly #options: LinkOptions<Client>;
  readonly #reporter: Reporter;

  constructor(authority: Authority, options: LinkOptions<Client>, reporter: Reporter) {
    this.#authority = authority;
    this.#options = options;
    this.#reporter = reporter;
  }

  request(client: Client, request: Partial<Request> | undefined): void {
    if (!this.#countStray(client)) return;
    const line = request?.line;
    if (line === 0) this.#end(client);
    // A client that does not read is not answered. It asks again.
    if (typeof line !== "number" || !line || this.#isCongested(client)) return;
    if (this.#links.get(client)?.line !== line) {
      if (!this.#metersOf(client).links.tryCount()) return;
      this.#end(client);
      this.#open(client, line, request?.key);
    }
    // A client that keeps asking is there, though its replica may not have run yet.
    if (this.#mute.has(client)) this.#mute.set(client, performance.now());
    const peer = this.#links.get(client)?.peer;
    if (peer) client.send(CONTROL, { line, client: peer.client } satisfies Answer);
  }

  receive(client: Client, packet: Uint8Array): void {
    const held = this.#links.get(client);
    this.#mute.delete(client);
    if (held) held.link.receive(held.joiner.finish(packet));
    else this.#countStray(client);
  }

  receivePart(client: Client, part: Uint8Array): void {
    const held = this.#links.get(client);
    if (!held) this.#countStray(client);
    else if (!held.joiner.add(part))
      held.end("protocol", "protocol: a packet's parts are too many, or of the wrong size");
  }

  /** Ends the links that have said no hello in time. Their sockets are the room's, and stay. */
  endMute(): void {
    const { timeout } = this.#options;
    for (const [client, askedAt] of this.#mute) {
      if (performance.now() - askedAt < timeout * 1000) continue;
      this.#links.get(client)?.end("failed", `no hello within ${timeout} s`);
    }
  }

  /** Ends the links of all other clients. A reconnected client is a new object, and asks for a new link. */
  keepOnly(clients: readonly Client[]): void {
    const present = new Set(clients);
    for (const client of this.#links.keys()) if (!present.has(client)) this.#end(client);
  }

  #open(client: Client, line: number, key: unknown): void {
    const end = (ended: Ending, reason: string) => {
      client.send(CONTROL, { line, ended, reason } satisfies Answer);
      if (this.#links.get(client)?.line === line) this.#end(client);
    };
    const id = this.#identify(client, key);
    if (typeof id !== "string") {
      end(id.kind, id.reason);
      return;
    }
    try {
      const link = this.#authority.accept(id, {
        reliable: true,
        borrowsPackets: true,
        send: (packet) => client.sendBytes(PACKET, packet),
        congested: () => this.#isCongested(client),
        close: (reason) => end(endingFor(reason), reason),
      });
      const peer = closingWith(link, () => end("failed", "the server closed the link"));
      this.#links.set(client, { line, link, peer, joiner: new PacketJoiner(), end });
      this.#mute.set(client, performance.now());
      this.peers.set(id, peer);
      const drop = () => end("failed", "the server could not set this client up");
      this.#reporter.guard("onJoin", () => this.#options.onJoin?.(peer, client), drop);
    } catch (cause) {
      this.#reporter.failed("authority.accept", cause);
      end("failed", describeCause(cause));
    }
  }

  #metersOf(client: Client) {
    let meters = this.#meters.get(client);
    if (!meters) {
      meters = { links: new RateMeter(LINKS_PER_SECOND), strays: new RateMeter(STRAY_MESSAGES_PER_SECOND) };
      this.#meters.set(client, meters);
      this.#announceKicks(client);
    }
    return meters;
  }

  /** False for a client that floods the room. It is sent away, since a room cannot stop reading from it. */
  #countStray(client: Client): boolean {
    if (this.#metersOf(client).strays.count() === 0) return true;
    client.leave(CloseCode.withError, "too many messages");
    (client.ref as TransportSocket | undefined)?.terminate?.();
    return false;
  }

  /** A bare `client.leave()` looks like a dropped line to the SDK, so the client is told first that it is meant. */
  #announceKicks(client: Client): void {
    const { leave } = client;
    client.leave = (code, reason) => {
      const isSentAway = code !== CloseCode.consented && isKick(code ?? CloseCode.noStatus);
      const line = this.#links.get(client)?.line;
      if (isSentAway && line)
        client.send(CONTROL, { line, ended: "refused", reason: reason ?? "kicked" } satisfies Answer);
      leave.call(client, code, reason);
    };
  }

  #identify(client: Client, key: unknown): string | Refusal {
    const { identify } = this.#options;
    if (!identify) return client.sessionId;
    try {
      const identity = identify(client, anonymousId(key));
      if (!(identity instanceof Promise)) return verdictOf(identity);
      // Colyseus stops the whole process for a rejection that nobody handles.
      identity.catch(() => {});
      throw new Error("it cannot be async here. Do slow checks in the room's onAuth.");
    } catch (cause) {
      this.#reporter.failed("identify", cause);
      return IDENTIFY_FAILED;
    }
  }

  #end(client: Client): void {
    const held = this.#links.get(client);
    if (!held) return;
    const { link, peer } = held;
    this.#links.delete(client);
    this.#mute.delete(client);
    if (this.peers.get(peer.client) === peer) this.peers.delete(peer.client);
    link.close();
    this.#reporter.guard("onLeave", () => this.#options.onLeave?.(peer, client));
  }

  #isCongested(client: Client): boolean {
    if (client.state !== JOINED) return true;
    const socket = client.ref as TransportSocket | undefined;
    const unsent = socket?.bufferedAmount ?? socket?.ws?.getBufferedAmount?.() ?? 0;
    return unsent > (this.#options.maxBuffered ?? 64 * 1024);
  }
}

/** How a client is to take the authority's closing of its link. */
function endingFor(reason: string): Ending {
  if (reason === "replaced") return reason;
  return reason.startsWith("protocol") ? "protocol" : "failed";
}
