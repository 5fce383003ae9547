import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import type { Authority } from "../../authority/authority.ts";
import type { Peer } from "../../authority/types.ts";
import { describeCause } from "../../base/errors.ts";
import type { Refusal } from "../identity.ts";
import { closingWith } from "../peer.ts";
import type { Reporter } from "../reporter.ts";
import { CHECKS_PER_TIMEOUT, CLOSE_CODES, SUBPROTOCOL } from "../ws/framing.ts";
import { AddressQuota } from "./addresses.ts";
import { admit, offeredProtocols } from "./admission.ts";
import { hangUp } from "./hang-up.ts";
import { Session } from "./session.ts";
import type { Settings } from "./settings.ts";
import { refuseUpgrade } from "./upgrades.ts";

/** Pieces of one message. Each costs as much to read as a whole one, and a real client sends one or a few. */
const MOST_FRAGMENTS = 16;

const HTTP_STATUS: Record<Refusal["kind"], number> = { refused: 403, failed: 500 };

/**
 * Turns upgrade requests into the authority's peers.
 * @internal
 */
export class Gateway {
  readonly peers = new Map<string, Peer>();
  readonly #sessions = new Map<string, { session: Session; arrival: number }>();
  readonly #sockets = new Set<Duplex>();
  readonly #waiting = new Set<Duplex>();
  readonly #authority: Authority;
  readonly #settings: Settings;
  readonly #reporter: Reporter;
  readonly #upgrader: WebSocketServer;
  readonly #addresses: AddressQuota;
  /** Sockets that are open, or whose `identify` is still running. */
  #connections = 0;
  #arrivals = 0;

  constructor(authority: Authority, settings: Settings, reporter: Reporter) {
    this.#authority = authority;
    this.#settings = settings;
    this.#reporter = reporter;
    this.#addresses = new AddressQuota(settings.maxConnectionsPerAddress);
    this.#upgrader = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      autoPong: false,
      perMessageDeflate: false,
      maxPayload: settings.maxPayload,
      maxFragments: MOST_FRAGMENTS,
      handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
    });
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const address = request.socket.remoteAddress;
    const isFull = this.#connections >= this.#settings.maxConnections;
    const release = isFull ? undefined : this.#addresses.take(address);
    if (!release) {
      const limit = isFull ? "maxConnections" : "maxConnectionsPerAddress";
      this.#reporter.log?.warn({ address, [limit]: this.#settings[limit] }, "refused a connection: full");
      return refuseUpgrade(socket, 503);
    }
    const arrival = this.#arrivals++;
    this.#connections++;
    this.#sockets.add(socket);
    this.#waiting.add(socket);
    socket.on("error", () => socket.destroy());
    socket.on("close", async () => {
      this.#sockets.delete(socket);
      // Otherwise a client that hangs up at once could have any number of calls of `identify` running.
      await admission;
      this.#connections--;
      release();
    });
    const admission = admit(request, this.#settings, this.#reporter);
    const verdict = await admission;
    this.#waiting.delete(socket);
    if (socket.destroyed) return;
    if (typeof verdict !== "string") {
      this.#reporter.log?.warn({ address, ...verdict }, "refused a connection");
      // A page cannot read an HTTP status, so our own client is told in a close frame.
      if (!offeredProtocols(request).includes(SUBPROTOCOL)) return refuseUpgrade(socket, HTTP_STATUS[verdict.kind]);
    }
    this.#upgrader.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on("error", () => {});
      if (typeof verdict === "string") this.#join(verdict, webSocket, socket, request, arrival);
      else hangUp(webSocket, socket, CLOSE_CODES[verdict.kind], verdict.reason);
    });
  }

  /** Starts to look for dead lines. Returns the function that stops it. */
  watchLines(): () => void {
    const timer = setInterval(
      () => {
        for (const { session } of this.#sessions.values()) session.check();
      },
      (this.#settings.timeout * 1000) / CHECKS_PER_TIMEOUT,
    );
    return () => clearInterval(timer);
  }

  kick(client: string, reason: string): void {
    this.#sessions.get(client)?.session.end("kicked", reason);
  }

  /** Lets nobody in who is still waiting for `identify`. */
  dropWaiting(): void {
    for (const socket of this.#waiting) socket.destroy();
  }

  async dropAll(): Promise<void> {
    for (const { session } of this.#sessions.values()) session.end("shutdown", "the server is stopping");
    await Promise.all(Array.from(this.#sockets, (socket) => new Promise((closed) => socket.once("close", closed))));
  }

  #join(client: string, socket: WebSocket, stream: Duplex, request: IncomingMessage, arrival: number): void {
    const { log } = this.#reporter;
    const current = this.#sessions.get(client);
    // A slow `identify` can finish an abandoned attempt after the one that followed it.
    if (current && current.arrival > arrival) {
      hangUp(socket, stream, CLOSE_CODES.replaced, "replaced");
      return;
    }
    current?.session.end("replaced");
    const session = new Session(socket, stream, this.#settings, (reason, detail) => {
      if (!session.link) return;
      this.#sessions.delete(client);
      this.peers.delete(client);
      log?.info({ client, reason, detail }, "peer left");
      this.#reporter.guard("onLeave", () => this.#settings.onLeave?.(peer, reason));
    });
    let peer: Peer;
    try {
      const link = this.#authority.accept(client, session);
      session.link = link;
      peer = closingWith(link, () => session.end("closed"));
    } catch (cause) {
      this.#reporter.failed("authority.accept", cause);
      session.end("failed", describeCause(cause));
      return;
    }
    this.#sessions.set(client, { session, arrival });
    this.peers.set(client, peer);
    log?.info({ client, address: request.socket.remoteAddress }, "peer joined");
    const drop = () => session.end("failed", "the server could not set this client up");
    this.#reporter.guard("onJoin", () => this.#settings.onJoin?.(peer, request), drop);
    session.greet(client);
  }
}
