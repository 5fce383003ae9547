import type { Authority } from "../../../authority/authority.ts";
import type { Peer } from "../../../authority/types.ts";
import { describeCause } from "../../../base/errors.ts";
import type { Link } from "../../../wire/types.ts";
import { anonymousId, IDENTIFY_FAILED, type Refusal, verdictOf } from "../../identity.ts";
import { closingWith } from "../../peer.ts";
import type { Reporter } from "../../reporter.ts";
import { type Answer, CONTROL, type Ending, PACKET, type Request } from "../messages.ts";
import type { RoomClient, ServeRoomOptions } from "./types.ts";

/** Colyseus's `ClientState.JOINED`. Before it, messages pile up in a queue with no bound. */
const JOINED = 1;

/** The socket of the `ws` transport, or the wrapper of the uWebSockets one. */
interface TransportSocket {
  bufferedAmount?: number;
  ws?: { getBufferedAmount?(): number };
}

type LinkOptions<Client extends RoomClient> = Pick<
  ServeRoomOptions<Client>,
  "identify" | "onJoin" | "onLeave" | "maxBuffered"
>;

/** Turns the clients of a room into the authority's peers. */
export class Links<Client extends RoomClient> {
  readonly peers = new Map<string, Peer>();
  readonly #links = new Map<Client, { line: number; link: Link; peer: Peer }>();
  readonly #authority: Authority;
  readonly #options: LinkOptions<Client>;
  readonly #reporter: Reporter;

  constructor(authority: Authority, options: LinkOptions<Client>, reporter: Reporter) {
    this.#authority = authority;
    this.#options = options;
    this.#reporter = reporter;
  }

  request(client: Client, request: Partial<Request> | undefined): void {
    const line = request?.line;
    if (line === 0) this.#end(client);
    // A client that does not read is not answered. It asks again.
    if (typeof line !== "number" || !line || this.#isCongested(client)) return;
    if (this.#links.get(client)?.line !== line) {
      this.#end(client);
      this.#open(client, line, request?.key);
    }
    const peer = this.#links.get(client)?.peer;
    if (peer) client.send(CONTROL, { line, client: peer.client } satisfies Answer);
  }

  receive(client: Client, packet: Uint8Array): void {
    this.#links.get(client)?.link.receive(packet);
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
        send: (packet) => client.sendBytes(PACKET, packet),
        congested: () => this.#isCongested(client),
        close: (reason) => end(reason === "replaced" ? reason : "protocol", reason),
      });
      const peer = closingWith(link, () => end("failed", "the server closed the link"));
      this.#links.set(client, { line, link, peer });
      this.peers.set(id, peer);
      const drop = () => end("failed", "the server could not set this client up");
      this.#reporter.guard("onJoin", () => this.#options.onJoin?.(peer, client), drop);
    } catch (cause) {
      this.#reporter.failed("authority.accept", cause);
      end("failed", describeCause(cause));
    }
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
