import { pinOf } from "./clips.mjs";

const CLEAR_LINE = { delay: 0.02, jitter: 0, loss: 0, repeat: 0, reorder: 0, partitioned: false, congested: false };
const CONTENT_BYTES = 1000;
const LONGEST_TRIP = 2;
/** Whole steps of a run, so that there is a reading of the authority for each instant that a replica shows. */
export const VIEW_DELAYS = [0, 0, 0.1, 0.1, 0.2, 0.5, 1];

export function copyOfLayer({ playback, content, track, time, cycle, weight, mask, target }) {
  return { playback, content, track, time, cycle, weight, mask, target };
}

/** One loaded page: a client, its meshes, and a game that claims each hit that it sees. */
export class Player {
  /** The mesh that is attached to each host: `{ key, lacks, layers }`. */
  meshes = new Map();
  /** The hosts that have a view delay of their own. */
  hostDelays = new Map();
  groups = [];
  /** Whether it has sent forged packets, after which it is promised nothing. */
  forged = false;
  /** The latest packets that it sent, for a cheat to use. */
  sent = [];
  /** The count of restarts before the authority that it last connected to. */
  run = 0;
  /** The same as of its last frame. The events of its next may still be news from that authority. */
  runOfLastFrame = 0;
  /** How often it has set a view delay. */
  delayChanges = 0;
  gone = false;
  /** Announced after the update, whose events may yet tell that a host has left and returned. */
  #pairs = [];
  #changedRunAt = -Infinity;

  constructor(world, id) {
    const { draw } = world;
    this.world = world;
    this.id = id;
    this.frameRate = draw.pick([10, 15, 20, 30]);
    const drift = draw.chance(0.5) ? draw.between(-1e-4, 1e-4) : 0;
    if (drift) world.count("drifts");
    this.viewDelay = draw.chance(0.5) ? draw.pick(VIEW_DELAYS) : 0;
    if (this.viewDelay) world.count("view-delays");
    this.lateFadeIn = world.fades.includes(0) ? 0.1 : 0.25;
    const reliable = draw.chance(0.3);
    if (reliable) world.count("reliable-lines");
    this.client = world.room.join(id, {
      network: { reliable },
      connect: false,
      frameRate: this.frameRate,
      drift,
      viewDelay: this.viewDelay,
      lateFadeIn: this.lateFadeIn,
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
      for (const pair of this.#pairs.splice(0)) world.emit("frames", this, ...pair);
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
      if (this.meshes.has(hostId)) this.meshes.get(hostId).frame = undefined;
      this.#pairs = this.#pairs.filter(([id]) => id !== hostId);
      if (!this.meshes.has(hostId) && (world.calm || world.draw.chance(0.8))) this.attach(hostId, "plain");
    });
    if (world.calm) this.clearLine();
    else this.drawLine();
    this.connect();
  }

  connect() {
    if (this.run !== this.world.restarts) this.#changedRunAt = this.world.time.now;
    this.run = this.world.restarts;
    this.sent = [];
    this.client.connect();
    this.client.peer.watch(this.groups);
  }

  watch(groups) {
    this.groups = groups;
    if (this.client.connected) this.client.peer.watch(groups);
  }

  /** Whether its view delay may still hold news from before the last restart. */
  mayShowEarlierRun() {
    const isDelayed = this.viewDelay > 0 || this.delayChanges > 0;
    return isDelayed && this.world.time.now < this.#changedRunAt + LONGEST_TRIP + Math.max(...VIEW_DELAYS);
  }

  /** Whether the authority should be sending it this host. */
  sees(host) {
    return host.group === undefined || host.owner === this.id || this.groups.includes(host.group);
  }

  /** How far its estimate of the authority's clock is ahead of the truth. NaN without an estimate. */
  clockError() {
    return this.replica.authorityNow() - this.world.authority.now();
  }

  /** Its estimate of the authority's clock, less its own. NaN without an estimate. */
  clockOffset() {
    return this.replica.authorityNow() - this.replica.now();
  }

  /** Of one host, or without `hostId` of the replica. */
  setViewDelay(seconds, hostId) {
    this.delayChanges++;
    if (hostId) this.hostDelays.set(hostId, seconds);
    else this.viewDelay = seconds;
    (hostId ? this.replica.host(hostId) : this.replica).setViewDelay(seconds);
  }

  /** How far in the past it should show one of its replica's hosts. */
  delayOf(host) {
    return host.owned ? 0 : (this.hostDelays.get(host.id) ?? this.viewDelay);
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
        mesh.layers = layers.map(copyOfLayer);
        this.world.emit("frame", this, hostId, mesh.layers);
        this.#pairFrames(hostId, mesh);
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

  /** Announces two frames in a row between which the picture has no excuse to jump. */
  #pairFrames(hostId, mesh) {
    const before = mesh.frame;
    const { inView } = this.replica.host(hostId);
    const after = { layers: mesh.layers, at: this.replica.now(), offset: this.clockOffset() };
    mesh.frame = inView && this.run === this.runOfLastFrame ? after : undefined;
    if (!before || !mesh.frame || this.forged) return;
    // Short of a step, the estimate of the authority's clock runs at half speed or more.
    const isClockStep = !(Math.abs(after.offset - before.offset) <= (after.at - before.at) / 2 + 1e-6);
    if (!isClockStep) this.#pairs.push([hostId, before, after]);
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
