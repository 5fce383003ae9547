import { Authority, type AuthorityHost, type MarkerEvent } from "playhead";
import type { Fighter, ToPage } from "../messages.ts";
import { distance, FULL_HEALTH, headingTo, keepInRing, REACH, wrapAngle } from "../rules.ts";
import { arenaCatalog } from "./arena-catalog.ts";
import { type Combatant, judge } from "./arena-rules.ts";
import type { Cast } from "./cast.ts";
import type { Library } from "./library.ts";
import { Patrol } from "./patrol.ts";
import type { Room, Visitor } from "./room.ts";

const DAMAGE: Record<string, number> = { "combo-1": 10, "combo-2": 10, "combo-3": 20, attack: 25 };
/** Long enough for the news to reach a bad line before the first frame. */
const DANCE_DELAY = 0.8;
const SECONDS_DEAD = 3;

interface Member extends Combatant, Fighter {
  host: AuthorityHost;
  revivesAt?: number;
}

/** Each visitor owns a character. Only claims and gameplay markers take health. */
export function arenaRoom(library: Library, cast: Cast): Room {
  const members = new Map<string, Member>();
  const visitors = new Map<string, Visitor>();
  const authority: Authority = new Authority({
    catalog: arenaCatalog(library, cast),
    authorize: (request) => judge(request, members.get(request.host.id) as Member, authority.now()),
  });
  const tellAll = (message: ToPage) => {
    for (const visitor of visitors.values()) visitor.send(message);
  };

  function enter(fighter: Omit<Fighter, "health">, owner?: string): Member {
    const member = { ...fighter, health: FULL_HEALTH, host: authority.spawn(fighter.id, { owner }) };
    member.host.play("move");
    members.set(member.id, member);
    return member;
  }

  /** A claim says only that the blow was struck. Whom it reaches is the server's to say. */
  function strike({ playback }: MarkerEvent, through: "claim" | "marker"): void {
    const [attacker, clip] = [members.get(playback.hostId), playback.clip.name];
    if (!attacker || attacker.health <= 0) return;
    const targets = [...members.values()].filter((target) => {
      const isAhead = Math.abs(wrapAngle(headingTo(attacker, target) - attacker.heading)) < Math.PI / 2;
      const isInReach = distance(attacker, target) <= REACH && (isAhead || through === "marker");
      return target !== attacker && target.health > 0 && isInReach;
    });
    if (targets.length === 0) visitors.get(attacker.id)?.send({ type: "miss", clip });
    for (const target of targets) {
      target.health = Math.max(0, target.health - DAMAGE[clip]);
      tellAll({ type: "hit", by: attacker.id, target: target.id, clip, damage: DAMAGE[clip], through });
      if (target.health > 0) target.host.play("flinch");
      else fall(target);
    }
  }

  function fall(member: Member): void {
    member.host.track("action")?.stop();
    member.host.play("die", { locked: true });
    member.revivesAt = authority.now() + SECONDS_DEAD;
  }

  function revive(member: Member): void {
    member.host.track("fate")?.stop(0.5);
    member.health = FULL_HEALTH;
    member.revivesAt = undefined;
  }

  authority.on("claim", (event) => strike(event, "claim"));
  authority.on("marker", (event) => strike(event, "marker"));
  enter({ id: "dummy", name: "Dummy", hue: 45, x: 0, z: 0, heading: 0 });
  const patrol = new Patrol(enter({ id: "guard", name: "Guard", hue: 0, x: 0, z: -4, heading: 0 }), cast.strafes);
  let arrivals = 0;

  return {
    authority,
    join(visitor) {
      // Within reach of the dummy, and away from those who came just before.
      const angle = -1.3 + 2.4 * arrivals++;
      const place = { x: 1.5 * Math.sin(angle), z: 1.5 * Math.cos(angle), heading: wrapAngle(angle + Math.PI) };
      const hue = (170 + 67 * (arrivals - 1)) % 360;
      enter({ id: visitor.id, name: `Player ${arrivals}`, hue, ...place }, `${visitor.id}/player`);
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
        keepInRing(Object.assign(member, { x: message.x, z: message.z, heading: message.heading }));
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
      patrol.step(
        now,
        Array.from(visitors.keys(), (id) => members.get(id) as Member),
      );
      const fighters = Array.from(members.values(), ({ host, lastBlow, revivesAt, ...fighter }) => fighter);
      tellAll({ type: "fighters", fighters });
    },
  };
}
