import type { Outcome, Replica, ReplicaHost, ReplicaPlayback } from "playhead";
import type { Clip } from "playhead/pose";
import { type FighterDriver, fighterGraph } from "../../fighter-graph.ts";
import { gazeAt } from "../../gaze.ts";
import type { Fighter, Place, Setup } from "../../messages.ts";
import { blendPoint, COMBO, distance, headingTo, keepInRing, nearestOpponent, wrapAngle } from "../../rules.ts";
import { Controls } from "./controls.ts";

/** How quickly speed and heading follow, as shares of the gap in a second. */
const AGILITY = 12;
const ROLL_AGILITY = 30;
const PERSONAL_SPACE = 0.9;

/** This tab's character: controls in, and out come its place and the input of its graph. */
export class Player {
  readonly host: ReplicaHost<Clip>;
  readonly driver: FighterDriver;
  readonly place: Place;
  /** While true, blows are not claimed here. */
  isCheating = false;
  /** Hears of honest blows that did not count, as on a line that is too slow for a claim's window. */
  onRefused?: (what: string, outcome: Outcome) => void;
  readonly #controls: Controls;
  readonly #setup: Setup;
  #velocity = [0, 0];
  /** Presses that wait for the next "chain" window. */
  #presses = 0;
  /** The last roll, and the way that it went. A correction of its travel can come after its end. */
  #aimedRoll: ReplicaPlayback | undefined;
  #rollHeading = 0;

  constructor(replica: Replica<Clip>, { id, x, z, heading }: Fighter, setup: Setup, surface: HTMLElement) {
    this.host = replica.host(id);
    this.driver = fighterGraph.drive(this.host);
    this.place = { x, z, heading };
    this.#controls = new Controls(surface, this);
    this.#setup = setup;
    replica.on("marker", async (marker) => {
      const { playback, kind } = marker;
      if (playback.hostId !== id || kind !== "claim" || this.isCheating) return;
      const outcome = await playback.claim(marker);
      if (!outcome.ok) this.onRefused?.(`Claim of ${playback.clip.name}`, outcome);
    });
    replica.on("refused", ({ playback, command, reason, detail }) => {
      if (playback.track !== "action" || command !== "play" || this.isCheating) return;
      this.onRefused?.(`Your ${playback.clip.name}`, { ok: false, reason, detail });
    });
  }

  get isReady(): boolean {
    return this.host.owned && !this.isCheating && this.driver.state("fate") === null;
  }

  /** Whether it is striking or rolling. */
  get isActing(): boolean {
    return this.driver.state("action") !== null;
  }

  get #isRolling(): boolean {
    return this.driver.state("action") === "roll";
  }

  strike(): void {
    if (!this.isReady) return;
    const isInCombo = COMBO.includes(this.driver.state("action") ?? "");
    if (isInCombo) this.#presses = Math.min(this.#presses + 1, COMBO.length - 1);
    else this.driver.send("strike");
  }

  smash(): void {
    if (this.isReady) this.driver.send("smash");
  }

  roll(): void {
    if (this.isReady) this.driver.send("roll");
  }

  update(elapsed: number, others: Fighter[]): void {
    const { place, driver } = this;
    const seconds = Math.min(elapsed, 0.25);
    const opponent = nearestOpponent(place, others);
    const wanted = this.isReady ? this.#controls.velocity() : [0, 0];
    this.#aimRoll(wanted);
    this.#move(this.#isRolling ? [0, 0] : wanted, seconds, opponent);
    if (this.isReady) this.#turn(wanted.some(Boolean), seconds, opponent);

    const before = driver.state("action");
    driver.update({
      velocity: blendPoint(place.heading, this.#velocity[0], this.#velocity[1]),
      gaze: gazeAt(driver, place, opponent, this.#setup),
      chains: this.isReady && (this.#presses > 0 || this.#controls.holdsStrike),
    });
    if (!this.isActing) this.#presses = 0;
    else if (driver.state("action") !== before) this.#presses = Math.max(0, this.#presses - 1);
  }

  /** A roll goes the way that is held when it begins, or else to the left. */
  #aimRoll([x, z]: number[]): void {
    const roll = this.#isRolling ? this.host.track("action") : undefined;
    if (!roll || roll === this.#aimedRoll) return;
    this.#aimedRoll = roll;
    this.#rollHeading = x || z ? Math.atan2(x, z) : this.place.heading + Math.PI / 2;
  }

  #move(wanted: number[], seconds: number, opponent: Place | undefined): void {
    const { place } = this;
    const ease = 1 - Math.exp(-AGILITY * seconds);
    this.#velocity = this.#velocity.map((now, axis) => now + (wanted[axis] - now) * ease);
    const travel = this.host.takeRootMotion();
    const [sin, cos] = [Math.sin(this.#rollHeading), Math.cos(this.#rollHeading)];
    place.x += this.#velocity[0] * seconds + travel.x * cos + travel.z * sin;
    place.z += this.#velocity[1] * seconds + travel.z * cos - travel.x * sin;

    if (opponent && distance(place, opponent) < PERSONAL_SPACE) {
      const away = headingTo(opponent, place);
      place.x = opponent.x + PERSONAL_SPACE * Math.sin(away);
      place.z = opponent.z + PERSONAL_SPACE * Math.cos(away);
    }
    keepInRing(place);
  }

  /** Facing an opponent while moving is what needs all eight directions. */
  #turn(isMoving: boolean, seconds: number, opponent: Place | undefined): void {
    const { place } = this;
    let heading = opponent ? headingTo(place, opponent) : place.heading;
    if (isMoving && !this.#setup.strafes) heading = Math.atan2(this.#velocity[0], this.#velocity[1]);
    if (this.driver.state("emote")) heading = 0;
    if (this.#isRolling) heading = this.#rollHeading;
    const ease = 1 - Math.exp(-(this.#isRolling ? ROLL_AGILITY : AGILITY) * seconds);
    place.heading = wrapAngle(place.heading + wrapAngle(heading - place.heading) * ease);
  }
}
