import { defineGraph } from "playhead/graph";
import { TestRoom } from "playhead/testing";
import { Draw } from "../draw.mjs";
import { BUTTONS, heroCatalog, heroTracks, STANDING } from "./hero.mjs";

/** The slowest that a packet is, each way. */
const LONGEST_DELAY = 0.25;

/** One room in which one player drives the hero. `tamper` may put a bug between the graph and the authority. */
export class Game {
  graph = defineGraph(heroTracks());
  input = { ...STANDING };
  /** What went wrong first. */
  violation;
  waits = 0;

  constructor(seed, { tamper = (authorize) => authorize, trace } = {}) {
    const draw = new Draw(seed);
    const judge = tamper(this.graph.authorize);
    const authorize = (request) => {
      const { command, clip, givenAt, effectiveAt } = request;
      const verdict = judge(request);
      if (verdict.waitUntil !== undefined) this.waits++;
      const times = [this.host.now(), givenAt, effectiveAt].map((time) => time.toFixed(3));
      trace?.(`${times[0]} ${command} ${clip.name}, given ${times[1]}, at ${times[2]}: ${JSON.stringify(verdict)}`);
      return verdict;
    };
    this.draw = draw;
    this.room = new TestRoom({ catalog: heroCatalog(), authorize, seed, tickRate: draw.pick([10, 20, 30, 60]) });
    this.host = this.room.authority.spawn("hero", { owner: "ada" });
    const frameRate = draw.pick([15, 30, 60, 60]);
    this.client = this.room.join("ada", { frameRate, drift: draw.between(-2e-4, 2e-4) });
    const loss = draw.pick([0, 0.05, 0.1, 0.2]);
    for (const path of [this.client.network.up, this.client.network.down]) {
      const slowest = draw.pick([LONGEST_DELAY, draw.between(0.005, LONGEST_DELAY)]);
      const jitter = slowest * draw.pick([0, 0.1, 0.4]);
      path.set({ delay: slowest - jitter, jitter, loss, repeat: draw.pick([0, 0.1]) });
      trace?.(`${frameRate} frames a second, ${JSON.stringify(path.conditions)}`);
    }
    this.mine = this.client.replica.host("hero");
    this.driver = this.graph.drive(this.mine);
    this.room.time.every(1 / frameRate, () => this.driver.update(this.input));
  }

  /** Moves the sticks and presses one button. */
  mash() {
    const { draw } = this;
    const [speed, gaze] = [draw.between(0, 4), draw.between(-1, 1)];
    Object.assign(this.input, { speed, gaze, grounded: draw.chance(0.88), mana: draw.chance(0.5) });
    this.driver.send(draw.pick(BUTTONS));
  }

  /** Calls `act` at random moments for that long. */
  async play(seconds, act) {
    const { time } = this.room;
    const pace = this.draw.pick([0.1, 0.3, 0.6]);
    for (const end = time.now + seconds; time.now < end && !this.violation; act()) {
      time.advanceSync(this.draw.between(0, pace));
      await time.advance(0);
    }
  }

  fail(check, message) {
    this.violation ??= { check, message, at: this.host.now() };
  }
}
