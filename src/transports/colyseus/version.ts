import { PlayheadError } from "../../base/errors.ts";

/** For each package, a method that its `Room` has from 0.18 on. */
const NEW_METHOD = { "@colyseus/core": "kickClient", "@colyseus/sdk": "request" };

/** Refuses a room of an older Colyseus. npm does not, since an app that has one may use only Playhead's other entries. */
export function checkColyseusVersion(room: unknown, name: keyof typeof NEW_METHOD): void {
  const has = (method: string) => typeof (room as Record<string, unknown> | undefined)?.[method] === "function";
  if (!has("onMessage") || has(NEW_METHOD[name])) return;
  const advice = `Upgrade to ${name} 0.18, or use playhead/ws beside the room.`;
  throw new PlayheadError(
    "unsupported",
    `playhead/colyseus needs Colyseus 0.18, and this room is of an older one. ${advice}`,
  );
}
