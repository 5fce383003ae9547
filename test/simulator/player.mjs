import { pinOf } from "./clips.mjs";

const CLEAR_LINE = { delay: 0.02, jitter: 0, loss: 0, repeat: 0, reorder: 0, partitioned: false, congested: false };
const CONTENT_BYTES = 1000;

/** One loaded page: a client, its meshes, and a game that claims each hit that it sees. */
export class Player {
  /** The mesh that is attached to each host: `{ key, lacks, layers }`. */
  meshes = new Map();
  groups = [];
  /** Whether it has sent forged packets, after which it is promised nothing. */
  forged = false;
  /** The latest packets that it sent, for a cheat to use. */
  sent = [];
  /** The count of restarts before the authority that it last connected to. */
  run = 0;
  /** The same as of its last frame. The events of its next may still be news from that authority. */
  runOfLastFrame = 0;
  gone = false;

  constructor(world, id) {
    const { draw } = world;
    this.world = world;
    this.id = id;
    this.frameRate = draw.pick([10, 15, 20, 30]);
    const drift = draw.chance(0.5) ? draw.between(-1e-4, 1e-4) : 0;
    if (drift) world.count("drifts");
    this.client = world.room.join(id, {
      connect: false,
      frameRate: this.frameRate,
      drift,
      loadDelay: Infinity,
      content: (clip) => ({ ...clip, pin: pinOf(clip), byteLength: CONTENT_BYTES }),
      contentBudget: draw.pick([0.5, 3, 1000]) * CONTENT_BYTES,
    });
    this.replica = this.client.replica;
    this.slowLoads = draw.pick([0, 0.2, 0.7]);
  }

  start() {
    const { client, replica, world } = this;
    client.frame = () => {
      if (client.frozen) return;
      replica.update();
      this.runOfLastFrame = this.run;
    };
    client.loader.onLoad = (load) => this.#download(load);
    client.network.up.intercept = (packet) => {
      if (this.sent.push(packet) > 64) this.sent.shift();
      return packet;
    };
    const claim = (event) => {
      if (event.kind === "claim" && replica.host(event.playback.hostId).owned) this.claim(event.playback, event);
    };
    replica.on("marker", claim);
    replica.on("hostEntered", ({ hostId }) => {
      if (!this.meshes.has(hostId) && (world.calm || world.draw.chance(0.8))) this.attach(hostId, "plain");
    });
    if (world.calm) this.clearLine();
    else this.drawLine();
    this.connect();
  }

  connect() {
    this.run = this.world.restarts;
    this.sent = [];
    this.client.connect();
    this.client.peer.watch(this.groups);
  }

  watch(groups) {
    this.groups = groups;
    if (this.client.connected) this.client.peer.watch(groups);
  }

  /** Whether the authority should be sending it this host. */
  sees(host) {
    return host.group === undefined || host.owner === this.id || this.groups.includes(host.group);
  }

  /** How far its estimate of the authority's clock is ahead of the truth. NaN without an estimate. */
  clockError() {
    return this.replica.now() + this.replica.metrics().clock?.offset - this.world.authority.now();
  }

  drawLine() {
    const { draw } = this.world;
    const severity = draw.pick([0.05, 0.15, 0.4, 1]);
    for (const path of [this.client.network.up, this.client.network.down]) {
      const delay = draw.between(0.2, 1) * severity;
      const jitter = draw.unit() * Math.min(delay, 1 - delay);
      const [loss, repeat, reorder] = [0.3, 0.5, 0.2].map((most) => (draw.chance(0.6) ? draw.unit() * most : 0));
      path.set({ delay, jitter, loss, repeat, reorder });
      this.world.log?.(`${this.id} line ${[delay, jitter, loss, repeat, reorder].map((x) => x.toFixed(2))}`);
    }
  }

  clearLine() {
    this.client.network.set(CLEAR_LINE);
  }

  /** `lacks` names a clip that does not fit this mesh. */
  attach(hostId, key, lacks) {
    const mesh = { key, lacks, layers: [] };
    this.meshes.set(hostId, mesh);
    this.replica.host(hostId).attach({
      key,
      check: (content) => (content.name === lacks ? "has no such joints" : undefined),
      present: (layers) => {
        mesh.layers = layers.map(({ playback, content, time, cycle, weight }) => {
          return { playback, content, time, cycle, weight };
        });
        this.world.emit("frame", this, hostId, mesh.layers);
      },
    });
  }

  detach(hostId) {
    this.meshes.delete(hostId);
    this.replica.host(hostId).detach();
  }

  claim(playback, marker) {
    const serial = this.world.nextSerial();
    this.world.log?.(`${this.id} claims ${marker.name ?? marker} of ${playback.id} as #${serial}`);
    this.world.emit("claim", this, { serial, playback, outcome: playback.claim(marker, { serial }) });
  }

  leave() {
    this.gone = true;
    this.client.leave();
    this.world.players.splice(this.world.players.indexOf(this), 1);
    const { up, down } = this.client.network;
    for (const kind of ["lost", "repeated", "reordered"]) this.world.count(kind, up.counts[kind] + down.counts[kind]);
  }

  #download(load) {
    const { world } = this;
    const { draw } = world;
    if (world.calm || !draw.chance(this.slowLoads)) return load.finish();
    const fails = draw.chance(0.25);
    const seconds = draw.between(0.05, draw.pick([0.5, 3]));
    world.count(fails ? "failed-loads" : "slow-loads");
    world.log?.(`${this.id} loads ${pinOf(load.clip)}: ${fails ? "fails" : "ends"} in ${seconds.toFixed(3)} s`);
    world.time.after(seconds, fails ? load.fail : load.finish);
  }
}
