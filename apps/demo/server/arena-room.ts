import { Authority, type MarkerEvent } from "playhead";
import { fighterGraph } from "../fighter-graph.ts";
import { gazeAt } from "../gaze.ts";
import type { Fighter, Place, ToPage } from "../messages.ts";
import { FULL_HEALTH, keepInRing, MAX_VIEW_DELAY, nearestOpponent, wrapAngle } from "../rules.ts";
import { Trail } from "../trail.ts";
import { arenaCatalog } from "./arena-catalog.ts";
import type { Cast } from "./cast.ts";
import { Head } from "./head.ts";
import { checkHit } from "./hit-check.ts";
import type { Library } from "./library.ts";
import { type Member, snapshotOf } from "./member.ts";
import { Patrol } from "./patrol.ts";
import type { Room, Visitor } from "./room.ts";

const DAMAGE: Record<string, number> = { "combo-1": 10, "combo-2": 10, "combo-3": 20, attack: 25 };
/** Long enough for the news to reach a bad line before the first frame. */
const DANCE_DELAY = 0.8;
const SECONDS_DEAD = 3;
const STANDING = { velocity: [0, 0], gaze: undefined, chains: false };

/** Each visitor owns a character. Only claims and gameplay markers take health. */
export function arenaRoom(library: Library, cast: Cast): Room {
  const members = new Map<string, Member>();
  const visitors = new Map<string, Visitor>();
  const catalog = arenaCatalog(library, cast);
  const authority = new Authority({ catalog, authorize: fighterGraph.authorize, maxViewDelay: MAX_VIEW_DELAY });
  const head = cast.head === undefined ? undefined : new Head(library.asModel(catalog), cast.head, cast.turn);
  const tellAll = (message: ToPage) => {
    for (const visitor of visitors.values()) visitor.send(message);
  };

  function enter(badge: Pick<Fighter, "id" | "name" | "hue">, place: Place): Member {
    const host = authority.spawn(badge.id);
    const driver = fighterGraph.drive(host);
    driver.update(STANDING);
    const member = { ...badge, health: FULL_HEALTH, host, driver, trail: new Trail(authority.now(), place) };
    members.set(member.id, member);
    return member;
  }

  /** A claim says only that the blow was struck, and what its sender saw. Whom it reaches is the server's to say. */
  function strike({ playback, at }: MarkerEvent, seenAt: number, through: "claim" | "marker"): void {
    const [attacker, clip] = [members.get(playback.hostId), playback.clip.name];
    if (!attacker || attacker.health <= 0) return;
    const blow = { from: attacker.trail.sample(at), seenAt, goesAllAround: clip === "attack" };
    const reached = [...members.values()]
      .filter((victim) => victim !== attacker && victim.health > 0)
      .map((victim) => ({ victim, verdict: checkHit(blow, victim, head) }))
      .filter(({ verdict }) => verdict !== "out of reach");
    if (reached.length === 0) visitors.get(attacker.id)?.send({ type: "miss", clip });
    for (const { victim, verdict } of reached) {
      const news = { by: attacker.id, target: victim.id, clip };
      if (verdict === "dodged") {
        tellAll({ type: "dodge", ...news });
        continue;
      }
      const wasUnseen = verdict === "unseen";
      const damage = DAMAGE[clip] * (wasUnseen ? 2 : 1);
      tellAll({ type: "hit", ...news, damage, through, wasUnseen });
      hurt(victim, damage);
    }
  }

  function hurt(member: Member, damage: number): void {
    member.health = Math.max(0, member.health - damage);
    member.driver.send(member.health > 0 ? "hurt" : "die");
    if (member.health === 0) member.revivesAt = authority.now() + SECONDS_DEAD;
  }

  function revive(member: Member): void {
    member.driver.send("revive");
    member.health = FULL_HEALTH;
    member.revivesAt = undefined;
  }

  /** Drives one of the server's own fighters. */
  function drive({ id, driver, trail }: Member, velocity: number[]): void {
    const others = Array.from(members.values(), snapshotOf).filter((other) => other.id !== id);
    const gaze = gazeAt(driver, trail.last, nearestOpponent(trail.last, others), cast);
    driver.update({ velocity, gaze, chains: false });
  }

  authority.on("claim", (claim) => strike(claim, claim.seenAt, "claim"));
  // A gameplay marker is the server's own, and so is judged in the server's present.
  authority.on("marker", (marker) => strike(marker, marker.at, "marker"));
  const dummy = enter({ id: "dummy", name: "Dummy", hue: 45 }, { x: 0, z: 0, heading: 0 });
  const guard = enter({ id: "guard", name: "Guard", hue: 0 }, { x: 0, z: -4, heading: 0 });
  const patrol = new Patrol(guard, cast.strafes);
  let arrivals = 0;

  return {
    authority,
    join(visitor) {
      // Within reach of the dummy, and away from those who came just before.
      const angle = -1.3 + 2.4 * arrivals++;
      const place = { x: 1.5 * Math.sin(angle), z: 1.5 * Math.cos(angle), heading: wrapAngle(angle + Math.PI) };
      const hue = (170 + 67 * (arrivals - 1)) % 360;
      enter({ id: visitor.id, name: `Player ${arrivals}`, hue }, place).host.setOwner(`${visitor.id}/player`);
      visitors.set(visitor.id, visitor);
    },
    leave(visitor) {
      visitors.delete(visitor.id);
      members.get(visitor.id)?.host.destroy();
      members.delete(visitor.id);
    },
    hear(visitor, message) {
      const member = members.get(visitor.id) as Member;
      if (message.type === "move" && member.health > 0) {
        // The page's own stamp keeps its body with its plays, which are dated back too.
        keepInRing(message);
        member.trail.add(Math.min(message.at, authority.now()), message);
      } else if (message.type === "dance") {
        const start = authority.now() + DANCE_DELAY;
        for (const { host } of members.values()) {
          const isCalled = host.playbacks().some(({ track, state }) => track === "emote" && state === "scheduled");
          if (!isCalled) host.play("dance", { delay: Math.max(0, start - authority.now()) });
        }
      }
    },
    tick() {
      const now = authority.now();
      for (const member of members.values())
        if (member.revivesAt !== undefined && now > member.revivesAt) revive(member);
      if (visitors.size === 0) return;
      const players = Array.from(visitors.keys(), (id) => snapshotOf(members.get(id) as Member));
      drive(guard, patrol.step(now, players));
      drive(dummy, [0, 0]);
      tellAll({ type: "fighters", fighters: Array.from(members.values(), snapshotOf) });
    },
  };
}
