import type { Peer } from "../authority/types.ts";
import { badArgument, checkFinite } from "../base/checks.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { Replica } from "../index.ts";
import type { Evaluator } from "../presenter/types.ts";
import type { ReplicaEvents, ReplicaHost, ReplicaOptions } from "../replica/types.ts";
import type { Channel, Link } from "../wire/types.ts";
import { EventLog, SHARED_EVENTS } from "./event-log.ts";
import { TestLoader } from "./loader.ts";
import { Network, type NetworkConditions, type NetworkPath } from "./network.ts";
import { RecordingEvaluator } from "./recording-evaluator.ts";
import type { TestRoom } from "./room.ts";
import { periodOf } from "./virtual-time.ts";

/** A replica's own options, and the machine that it runs on. */
export interface TestClientOptions<Content> extends Omit<ReplicaOptions<Content>, "load" | "nowSeconds"> {
  /** For both directions. */
  network?: Partial<NetworkConditions>;
  /** Calls of `update()` in a second. Default 60. */
  frameRate?: number;
  /** How much faster its clock runs: 1e-4 gains 0.1 ms in a second. Default 0. */
  drift?: number;
  /** The first value of `loader.delay`. Default 0. */
  loadDelay?: number;
  /** What a load gives. Default: the `ClipInfo`. */
  content?: (clip: ClipInfo) => Content | Promise<Content>;
  /** False leaves it offline until `connect()`. Default true. */
  connect?: boolean;
}

const EVENTS = {
  ...SHARED_EVENTS,
  firstPosePresented: true,
  loopPresented: true,
  presentationEnded: true,
  hostEntered: true,
  hostLeft: true,
  refused: true,
} as const;

/** One player's machine in a `TestRoom`: a replica with a clock, a network and downloads of its own. */
export class TestClient<Content = ClipInfo> {
  /** The client id that the authority knows it by. */
  readonly id: string;
  /** The replica under test. */
  readonly replica: Replica<Content>;
  /** Its line to the authority, which outlasts each connection. */
  readonly network: Network;
  /** Its downloads. */
  readonly loader: TestLoader<Content>;
  /** All that its replica has emitted. */
  readonly events = new EventLog<ReplicaEvents>();
  /** While true it gets packets but no frames, as in a hidden tab. */
  frozen = false;
  /** Added to its clock. Changing it makes the clock jump. Starts at a seeded value. */
  clockOffset: number;
  /** The authority's end of the latest connection. */
  peer: Peer | undefined;
  /** The replica's end of the latest connection. */
  link: Link | undefined;
  /** Why Playhead ended the latest connection, if it did. */
  closeReason: string | undefined;
  readonly #room: TestRoom;
  readonly #endFrames: () => void;
  #connection = { open: false, end: () => {} };

  /** @internal */
  constructor(room: TestRoom, id: string, options: TestClientOptions<Content>) {
    const { network, frameRate = 60, drift = 0, loadDelay = 0, content, connect = true, ...ofReplica } = options;
    const { time, random } = room;
    const rate = 1 + checkFinite(drift, "drift");
    if (rate <= 0) throw badArgument("drift", "above -1", drift);
    const period = periodOf(frameRate, "frameRate");
    this.#room = room;
    this.id = id;
    this.clockOffset = 10_000 * random();
    this.network = new Network(time, random, network);
    this.loader = new TestLoader(time, content);
    this.loader.delay = loadDelay;
    this.replica = new Replica({
      ...ofReplica,
      load: this.loader.load,
      nowSeconds: () => this.clockOffset + time.now * rate,
    });
    this.events.listen(this.replica, EVENTS, time);
    this.#endFrames = time.every(period, () => this.frame(), random() * period);
    if (connect) this.connect();
  }

  /** Whether its latest connection is open. A partition does not close it. */
  get connected(): boolean {
    return this.#connection.open;
  }

  /** Attaches a new recording evaluator to a host, given as a handle or as the id of one of the authority's. */
  show(
    host: string | ReplicaHost<Content>,
    options?: Partial<Pick<Evaluator<Content>, "key" | "check">>,
  ): RecordingEvaluator<Content> {
    const evaluator = new RecordingEvaluator(this.#room.time, options);
    (typeof host === "string" ? this.replica.host(host) : host).attach(evaluator);
    return evaluator;
  }

  /** One `update()` now, unless it is frozen. */
  frame(): void {
    if (!this.frozen) this.replica.update();
  }

  /** Opens a new connection. One that is still open is left for Playhead to replace. */
  connect(): void {
    const connection = {
      open: true,
      end: () => {
        connection.open = false;
        link.close();
        peer.close();
      },
    };
    const channel = (path: NetworkPath, receiver: () => Link): Channel => {
      const deliver = (packet: Uint8Array) => connection.open && receiver().receive(packet);
      return {
        send: (packet) => connection.open && path.carry(packet, deliver),
        reliable: path.conditions.reliable,
        congested: () => path.conditions.congested,
        close: (reason) => {
          if (this.#connection === connection) this.closeReason ??= reason;
          connection.open = false;
          this.#room.time.after(path.conditions.delay, connection.end);
        },
      };
    };
    this.#connection = connection;
    this.closeReason = undefined;
    const toClient = channel(this.network.down, () => link);
    const peer: Peer = this.#room.authority.accept(this.id, toClient);
    const link: Link = this.replica.connect(channel(this.network.up, () => peer));
    this.peer = peer;
    this.link = link;
  }

  /** Closes the connection at both ends. Packets on their way are lost. */
  disconnect(): void {
    this.#connection.end();
  }

  /** Disconnects, ends its frames and takes it out of the room, as when a tab is closed. */
  leave(): void {
    this.disconnect();
    this.#endFrames();
    this.#room.forget(this);
  }
}
