import { Catalog, type ClipInfo, type Marker } from "playhead";
import type { Role } from "../messages.ts";
import type { Cast } from "./cast.ts";
import type { Library } from "./library.ts";

const CHAIN: Marker = { name: "chain", time: 0.15, duration: 0.42 };
const hit = (time: number): Marker => ({ name: "hit", time, kind: "claim" });

/** The game's timing is the same for every model, so each clip is stretched to fit. */
const ATTACKS: { name: Role; duration: number; markers: Marker[] }[] = [
  { name: "combo-1", duration: 0.6, markers: [hit(0.3), CHAIN] },
  { name: "combo-2", duration: 0.6, markers: [hit(0.25), CHAIN] },
  { name: "combo-3", duration: 0.9, markers: [hit(0.4)] },
  { name: "attack", duration: 1.1, markers: [{ name: "impact", time: 0.55, kind: "gameplay" }] },
];

/** Layering and fades are the clips' defaults, so that a page only names what it plays. */
export function arenaCatalog(library: Library, { clips, gaits, upperBody }: Cast): Catalog {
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
  add("dance", clips.dance, { defaults: { track: "emote", priority: 1, loop: 3, fadeIn: 0.15, fadeOut: 0.3 } });
  add("flinch", clips.flinch, { duration: 0.4, defaults: { track: "reaction", additive: true, fadeOut: 0.1 } });
  add("die", clips.die, { duration: 1.5, defaults: { track: "fate", priority: 3, hold: true, fadeIn: 0.1 } });
  return catalog;
}
