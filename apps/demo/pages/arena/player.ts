import type { Outcome, Replica, ReplicaHost } from "playhead";
import type { Clip } from "playhead/pose";
import type { Fighter, Place } from "../../messages.ts";
import { blendPoint, COMBO, distance, headingTo, keepInRing, wrapAngle } from "../../rules.ts";
import { Controls } from "./controls.ts";

/** How quickly speed and heading follow, as shares of the gap in a second. */
const AGILITY = 12;
const PERSONAL_SPACE = 0.9;

/** This tab's character: controls in, predicted commands out. */
export class Player {
  readonly host: ReplicaHost<Clip>;
  readonly place: Place;
  /** While true, blows are not claimed here. */
  isCheating = false;
  /** Hears of honest blows that did not count, as on a line that is too slow for a claim's window. */
  onRefused?: (what: string, outcome: Outcome) => void;
  readonly #controls: Controls;
  readonly #strafes: boolean;
  #velocity = [0, 0];
  #blend = [0, 0];
  /** Presses that wait for the next "chain" window. */
  #presses = 0;

  constructor(replica: Replica<Clip>, { id, x, z, heading }: Fighter, strafes: boolean, surface: HTMLElement) {
    this.host = replica.host(id);
    this.place = { x, z, heading };
    this.#controls = new Controls(surface, this);
    this.#strafes = strafes;
    // A `setBlend` that timed out is undone, so the point must be sent again.
    replica.on("error", () => {
      this.#blend = [];
    });
    replica.on("marker", (marker) => {
      const { playback, kind } = marker;
      if (playback.hostId !== id || kind !== "claim" || this.isCheating) return;
      this.#watch(`Claim of ${playback.clip.name}`, playback.claim(marker));
    });
  }

  get isReady(): boolean {
    return this.host.owned && !this.isCheating && this.host.track("fate")?.state !== "playing" && !this.#isDown;
  }

  get #isDown(): boolean {
    return this.host.track("fate")?.state === "holding";
  }

  get isSwinging(): boolean {
    return this.host.playbacks().some(({ track, state }) => track === "action" && state !== "stopping");
  }

  strike(): void {
    if (!this.isReady) return;
    if (this.isSwinging) this.#presses = Math.min(this.#presses + 1, COMBO.length - 1);
    else this.#swing("play", COMBO[0]);
    this.#chain();
  }

  smash(): void {
    if (this.isReady && !this.isSwinging) this.#swing("play", "attack");
  }

  #swing(command: "play" | "queue", clip: string): void {
    this.#watch(`Your ${clip}`, this.host[command](clip).confirmed);
  }

  #watch(what: string, answer: Promise<Outcome>): void {
    answer.then((outcome) => outcome.ok || this.onRefused?.(what, outcome));
  }

  /** Inside a blow's window, the next one is queued to start on the instant at which this one ends. */
  #chain(): void {
    if (!this.isSwinging) this.#presses = 0;
    const blow = this.host.track("action");
    const isWanted = this.#presses > 0 || this.#controls.holdsStrike;
    const isQueued = this.host.playbacks().some(({ track, state }) => track === "action" && state === "scheduled");
    if (!isWanted || isQueued || !this.isReady || !blow?.inWindow("chain")) return;
    this.#swing("queue", COMBO[COMBO.indexOf(blow.clip.name) + 1]);
    this.#presses = Math.max(0, this.#presses - 1);
  }

  update(elapsed: number, others: Fighter[]): void {
    this.#chain();
    const { place } = this;
    const seconds = Math.min(elapsed, 0.25);
    const ease = 1 - Math.exp(-AGILITY * seconds);
    const wanted = this.isReady ? this.#controls.velocity() : [0, 0];
    const isMoving = wanted.some(Boolean);
    const [x, z] = this.#velocity.map((now, axis) => now + (wanted[axis] - now) * ease);
    this.#velocity = [x, z];
    place.x += x * seconds;
    place.z += z * seconds;

    const [nearest] = others.filter(({ health }) => health > 0).sort((a, b) => distance(place, a) - distance(place, b));
    if (nearest && distance(place, nearest) < PERSONAL_SPACE) {
      const away = headingTo(nearest, place);
      place.x = nearest.x + PERSONAL_SPACE * Math.sin(away);
      place.z = nearest.z + PERSONAL_SPACE * Math.cos(away);
    }
    keepInRing(place);

    // Facing an opponent while moving is what needs all eight directions.
    const emote = this.host.track("emote");
    let heading = nearest ? headingTo(place, nearest) : place.heading;
    if (isMoving && !this.#strafes) heading = Math.atan2(x, z);
    if (emote?.state === "playing") heading = 0;
    if (this.isReady) place.heading = wrapAngle(place.heading + wrapAngle(heading - place.heading) * ease);
    if (emote?.state === "playing" && (isMoving || this.isSwinging)) emote.stop();

    const blend = blendPoint(place.heading, x, z).map((value) => Math.round(value * 100) / 100);
    if (this.host.owned && blend.some((value, axis) => value !== this.#blend[axis])) {
      this.host.track("base")?.setBlend(blend, 0.1);
      this.#blend = blend;
    }
  }
}
