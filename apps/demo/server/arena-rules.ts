import type { CommandRequest } from "playhead";
import { COMBO } from "../rules.ts";

/** A request may be this much ahead of the authority's clock: the previous blow is still ending here. */
const EARLY = 0.3;
/** The longest time from one blow's request to the next one's. */
const CHAIN_TIME = 1.5;

export interface Combatant {
  health: number;
  lastBlow?: { clip: string; at: number };
}

/** What a page may ask of its character. Playhead has already checked that it is the owner. */
export function judge(request: CommandRequest, who: Combatant, now: number): true | { deny: string } {
  const { name } = request.clip;
  if (request.command === "setBlend") return true;
  if (request.command === "stop") return name !== "move" || { deny: "the legs are always playing" };
  if (request.command !== "play" && request.command !== "queue") return { deny: "not in this game" };
  if (who.health <= 0) return { deny: "the dead do not fight" };

  const step = COMBO.indexOf(name);
  if (step < 0 && name !== "attack") return { deny: "only the server plays that" };
  if ((request.options.track ?? "action") !== "action") return { deny: "attacks go on the action track" };
  if (step > 0) {
    const follows = who.lastBlow?.clip === COMBO[step - 1] && now - who.lastBlow.at < CHAIN_TIME;
    if (request.command !== "queue" || !follows) return { deny: `must be queued behind ${COMBO[step - 1]}` };
  } else {
    const current = request.host.track("action");
    const isBusy = current?.state === "playing" && current.clip.duration - current.time > EARLY;
    if (isBusy) return { deny: "still swinging" };
  }
  who.lastBlow = { clip: name, at: now };
  return true;
}
