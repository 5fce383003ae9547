import { Authority, Replica } from "playhead";
import { makeCatalog, publishNext } from "../../simulator/clips.mjs";
import { COMMANDS, FADES } from "../../simulator/commands.mjs";
import { checkRefusal, unlessRefused } from "./parser.mjs";

const HOSTS = ["knight", "門"];
const SPAWN = { owner: "ada", data: { skin: 3, title: ["sir", null] } };
const load = (clip) => Promise.resolve(clip);

/** An authority and clients on lines without delay, as a source of valid packets, saves and recordings. */
export class LiveRoom {
  now = 100;
  /** Errors that were reported and are not yet checked. */
  reported = [];
  #serial = 0;

  constructor(draw, saved) {
    this.draw = draw;
    const options = { catalog: makeCatalog(), nowSeconds: () => this.now, authorize: () => true };
    this.authority = saved ? Authority.restore(saved, options) : new Authority(options);
    this.#listen(this.authority);
    if (!saved) for (const id of HOSTS) this.authority.spawn(id, SPAWN);
  }

  /** A new replica and its line. `up` and `down` hold the packets that are on their way. */
  join(id) {
    const replica = new Replica({ load, nowSeconds: () => this.now + 7, viewDelay: this.draw.pick([0, 0.1]) });
    this.#listen(replica);
    for (const host of HOSTS) replica.host(host).attach({ key: 1, present() {} });
    return this.connect({ id, replica });
  }

  connect({ id, replica }) {
    const line = { id, replica, up: [], down: [], closed: undefined };
    const channel = (packets) => ({
      send: (packet) => packets.push(packet),
      close(reason) {
        line.closed = reason;
      },
    });
    line.peer = this.authority.accept(id, channel(line.down));
    line.link = replica.connect(channel(line.up));
    return line;
  }

  /** One tick and one frame for each line, after handing over what is on its way. */
  step(...lines) {
    this.now += 0.04;
    for (const { up, peer } of lines) for (const packet of up.splice(0)) peer.receive(packet);
    this.authority.update();
    for (const { down, link, replica } of lines) {
      for (const packet of down.splice(0)) link.receive(packet);
      replica.update();
    }
  }

  /** Something that the server's game does. */
  serverActs() {
    const { draw, authority } = this;
    const id = draw.pick(HOSTS);
    const host = authority.host(id) ?? authority.spawn(id, SPAWN);
    if (draw.chance(0.9)) return this.#command(host, authority.catalog);
    draw.pick([
      () => host.destroy(),
      () => host.setGroup(draw.pick(["town", undefined])),
      () => draw.pick([host, authority]).pause(),
      () => [host.resume(), authority.resume()],
      () => [host.resume(), authority.resume()],
      () => publishNext(authority.catalog, draw.pick(["walk", "attack", "move"])),
    ])();
  }

  /** Something that a client's game does. */
  clientActs({ replica }) {
    const host = replica.host(this.draw.pick(HOSTS));
    const playback = this.draw.pick(host.playbacks());
    const marker = playback?.clip.markers?.at(-1);
    if (marker && this.draw.chance(0.3)) playback.claim(marker.name, { target: ["orc", 2] });
    else this.#command(host, replica.catalog ?? this.authority.catalog);
  }

  #command(host, catalog) {
    const { draw } = this;
    const command = draw
      .weighted(COMMANDS)
      .draw({ draw, host, catalog, fades: FADES.any, serial: ++this.#serial, honest: true });
    if (!command) return;
    const { name, playback, args } = command;
    if (!playback && draw.chance(0.2))
      Object.assign(args[1], { priority: 2, additive: true, mask: { include: ["hips"], space: "model" } });
    unlessRefused(() => (playback ?? host)[name](...args));
  }

  #listen(machine) {
    machine.on("error", (error) => this.reported.push(error));
  }

  /** Throws if what was reported since the last call is a bug that the core caught, rather than a refusal. */
  checkReports() {
    const reported = this.reported.splice(0);
    for (const error of reported) {
      checkRefusal(error);
      if (error.cause instanceof TypeError || error.cause instanceof RangeError) throw error.cause;
    }
    return reported;
  }

  /** Throws unless a newcomer can join. */
  checkHealth() {
    const line = this.join("newcomer");
    for (let i = 0; i < 4; i++) this.step(line);
    if (line.closed) throw new Error(`an honest newcomer's link was closed: ${line.closed}`);
    if (line.replica.metrics().connection !== "connected") throw new Error("an honest newcomer is not welcomed");
    this.checkReports();
  }
}
