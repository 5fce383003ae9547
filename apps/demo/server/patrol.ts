import type { AuthorityHost } from "playhead";
import { SPEEDS } from "../gaits.ts";
import type { Fighter } from "../messages.ts";
import { blendPoint, distance, REACH, RING_RADIUS } from "../rules.ts";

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
  readonly #guard: Fighter & { host: AuthorityHost };
  readonly #strafes: boolean;
  #angle = Math.PI;
  #leg = 0;
  #legEndsAt = 0;
  #speed = 0;
  #steppedAt = 0;
  #struckAt = 0;

  constructor(guard: Fighter & { host: AuthorityHost }, strafes: boolean) {
    this.#guard = guard;
    this.#strafes = strafes;
  }

  step(now: number, players: Fighter[]): void {
    const guard = this.#guard;
    if (now > this.#legEndsAt) {
      this.#leg = (this.#leg + 1) % LEGS.length;
      this.#legEndsAt = now + LEGS[this.#leg].seconds;
    }
    const isFree = guard.health > 0 && guard.host.track("emote")?.state !== "playing";
    const speed = isFree ? LEGS[this.#leg].speed : 0;
    this.#angle += (speed / RADIUS) * Math.min(0.1, now - this.#steppedAt);
    this.#steppedAt = now;
    const [sin, cos] = [Math.sin(this.#angle), Math.cos(this.#angle)];
    [guard.x, guard.z] = [RADIUS * sin, RADIUS * cos];
    if (isFree) guard.heading = this.#angle + (this.#strafes ? Math.PI : (Math.sign(speed) * Math.PI) / 2);
    if (speed !== this.#speed)
      guard.host.track("base")?.setBlend(blendPoint(guard.heading, speed * cos, -speed * sin), 0.2);
    this.#speed = speed;

    const isProvoked = players.some((player) => player.health > 0 && distance(guard, player) < REACH);
    if (isFree && isProvoked && now - this.#struckAt > SECONDS_BETWEEN_BLOWS) {
      guard.host.play("attack");
      this.#struckAt = now;
    }
  }
}
