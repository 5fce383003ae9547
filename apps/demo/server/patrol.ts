import { SPEEDS } from "../gaits.ts";
import type { Fighter } from "../messages.ts";
import { blendPoint, distance, REACH, RING_RADIUS } from "../rules.ts";
import type { Member } from "./member.ts";

const RADIUS = RING_RADIUS - 1;
/** The guard's round: for how long, and how fast. */
const LEGS = [
  { seconds: 4, speed: SPEEDS.walk },
  { seconds: 3, speed: SPEEDS.run },
  { seconds: 3, speed: -SPEEDS.walk },
];
const SECONDS_BETWEEN_BLOWS = 3;

/** A character of the server's own, which circles the ring and strikes whoever comes close. */
export class Patrol {
  readonly #guard: Member;
  readonly #strafes: boolean;
  #angle = Math.PI;
  #leg = 0;
  #legEndsAt = 0;
  #steppedAt = 0;
  #struckAt = 0;

  constructor(guard: Member, strafes: boolean) {
    this.#guard = guard;
    this.#strafes = strafes;
  }

  /** Moves the guard, and returns its point of the "move" blend space. */
  step(now: number, players: Fighter[]): number[] {
    const { driver, trail } = this.#guard;
    if (now > this.#legEndsAt) {
      this.#leg = (this.#leg + 1) % LEGS.length;
      this.#legEndsAt = now + LEGS[this.#leg].seconds;
    }
    const isFree = !driver.state("fate") && !driver.state("emote");
    const speed = isFree ? LEGS[this.#leg].speed : 0;
    this.#angle += (speed / RADIUS) * Math.min(0.1, now - this.#steppedAt);
    this.#steppedAt = now;
    const [sin, cos] = [Math.sin(this.#angle), Math.cos(this.#angle)];
    const facing = this.#angle + (this.#strafes ? Math.PI : (Math.sign(speed) * Math.PI) / 2);
    const place = { x: RADIUS * sin, z: RADIUS * cos, heading: isFree ? facing : trail.last.heading };
    trail.add(now, place);

    const isProvoked = players.some((player) => player.health > 0 && distance(place, player) < REACH);
    if (isFree && isProvoked && now - this.#struckAt > SECONDS_BETWEEN_BLOWS) {
      driver.send("smash");
      this.#struckAt = now;
    }
    return blendPoint(place.heading, speed * cos, -speed * sin);
  }
}
