import { Catalog, type ClipInfo, type Marker, type TravelKey } from "playhead";
import type { Role } from "../messages.ts";
import type { Cast } from "./cast.ts";
import type { Library } from "./library.ts";

/** From just after the hit to the end. The next blow takes over as soon as it is asked for in there. */
const CHAIN: Marker = { name: "chain", time: 0.42, duration: 0.28 };
const hit = (time: number): Marker => ({ name: "hit", time, kind: "claim" });

/** The game's timing is the same for every model, so each clip is stretched to fit. */
const ATTACKS: { name: Role; duration: number; markers: Marker[] }[] = [
  { name: "combo-1", duration: 0.7, markers: [hit(0.35), CHAIN] },
  { name: "combo-2", duration: 0.7, markers: [hit(0.3), CHAIN] },
  { name: "combo-3", duration: 0.9, markers: [hit(0.4)] },
  { name: "attack", duration: 1.1, markers: [{ name: "impact", time: 0.55, kind: "gameplay" }] },
];

const ROLL = { duration: 0.7, markers: [{ name: "evade", time: 0.05, duration: 0.5 }] };
/** In metres. */
const ROLL_DISTANCE = 2.4;
/** In radians: how far a head turns from where the clips point it. */
const NECK_LIMIT = 1.3;

/** Layering and fades are the clips' defaults, so that a page only names what it plays. */
export function arenaCatalog(library: Library, { clips, gaits, upperBody, head, turn }: Cast): Catalog {
  const catalog = new Catalog();
  const add = (name: string, source: ClipInfo, info: Partial<ClipInfo> = {}) =>
    catalog.publish(library.derive(source, { name, duration: source.duration || 1, ...info }));

  add("idle", clips.idle);
  for (const { name, source } of gaits) {
    const duration = name.startsWith("run") ? 0.6 : 0.8;
    const markers = [0, 1].map((foot) => ({ name: "footstep", time: (foot * duration) / 2, data: foot }));
    add(name, source, { duration, markers });
  }
  const points = [{ clip: "idle", at: [0, 0] }, ...gaits.map(({ name, at }) => ({ clip: name, at }))];
  catalog.publishBlend({ name: "move", points, defaults: { loop: true } });

  const mask = upperBody === undefined ? undefined : { include: [upperBody] };
  for (const { name, ...timing } of ATTACKS) {
    add(name, clips[name], { ...timing, defaults: { track: "action", priority: 2, mask, fadeIn: 0.08, fadeOut: 0.2 } });
  }
  const roll = library.inPlace(clips.roll);
  const travel = fitTravel(roll.travel, turn);
  add("roll", roll, { ...ROLL, travel, defaults: { track: "action", priority: 2, fadeIn: 0.06, fadeOut: 0.15 } });
  // The graph needs its state in the catalog, though a model with no head never enters it.
  const aim = { joints: [head ?? "@head"], limit: NECK_LIMIT };
  catalog.publishControl({ name: "look", aim, defaults: { track: "gaze", fadeIn: 0.25, fadeOut: 0.1 } });
  add("dance", clips.dance, { defaults: { track: "emote", priority: 1, loop: 3, fadeIn: 0.15, fadeOut: 0.3 } });
  add("flinch", clips.flinch, { duration: 0.4, defaults: { track: "reaction", additive: true, fadeOut: 0.1 } });
  add("die", clips.die, { duration: 1.5, defaults: { track: "fate", priority: 3, hold: true, fadeIn: 0.1 } });
  return catalog;
}

/** A clip's travel in the arena's time, metres and facing. One that gets nowhere goes straight ahead. */
function fitTravel(travel: readonly TravelKey[], turn: number): TravelKey[] {
  const [duration, endX, , endZ] = travel.at(-1) ?? [0, 0, 0, 0];
  const length = Math.hypot(endX, endZ);
  const getsAway = length > 0 && travel.every(([, x, , z]) => Math.hypot(x, z) < 2 * length);
  if (!getsAway)
    return [
      [0, 0, 0, 0, 0],
      [ROLL.duration, 0, 0, ROLL_DISTANCE, 0],
    ];
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)].map((share) => (share * ROLL_DISTANCE) / length);
  return travel.map(([time, x, , z]) => [
    (time / duration) * ROLL.duration,
    x * cos + z * sin,
    0,
    z * cos - x * sin,
    0,
  ]);
}
