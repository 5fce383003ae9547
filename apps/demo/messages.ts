// What the pages and the server tell each other as JSON, beside Playhead's own link.

export type RoomName = "sync" | "lifecycle" | "arena";

/** GET /setup.json */
export interface Setup {
  /** The file's name, for the user's own model. */
  ownModel?: string;
  /** The first has the mesh. Their clips are in the order of `clips`. */
  files: string[];
  /** A second mesh on the same rig. */
  otherLook?: string;
  /** The model's joints by role, if it is a humanoid. */
  humanoid?: Record<string, string>;
  /** The turn about Y that makes it face +Z. */
  turn: number;
  /** How high its head is at rest, in its own units, if it has one. */
  headHeight?: number;
  clips: { name: string; loop: boolean }[];
  /** Which of the model's clips stands in for each that the pages need. */
  cast: Record<Role, string>;
  /** Whether it can run sideways. If not, it turns to where it goes. */
  strafes: boolean;
  /** Whether it has a clip for dying. If not, the arena tips it over. */
  dies: boolean;
}

export type Role =
  "idle" | "walk" | "run" | "wave" | "dance" | "attack" | "combo-1" | "combo-2" | "combo-3" | "roll" | "flinch" | "die";

export interface Place {
  x: number;
  z: number;
  /** Radians about Y. 0 faces +Z. */
  heading: number;
}

export interface Fighter extends Place {
  id: string;
  name: string;
  hue: number;
  health: number;
  /** When it was at that place, on the authority's clock. */
  at: number;
}

/** A blow that reached someone. */
interface Clash {
  by: string;
  target: string;
  clip: string;
}

/** Where the authority's playback stood at its time `at`. */
export interface Truth {
  id: string;
  at: number;
  time: number;
  duration: number;
  loop: boolean;
}

export type ToServer =
  | { type: "ping"; sent: number }
  | { type: "play"; clip: string }
  | { type: "publish" }
  | { type: "dance" }
  | ({ type: "move"; at: number } & Place);

export type ToPage =
  | { type: "welcome"; id: string; token: string }
  | { type: "pong"; sent: number; now: number }
  | ({ type: "truth" } & Truth)
  | { type: "call"; id: string; clip: string; loop: boolean }
  | { type: "published"; version: string }
  | { type: "fighters"; fighters: Fighter[] }
  | { type: "miss"; clip: string }
  | ({ type: "dodge" } & Clash)
  | ({ type: "hit"; damage: number; through: "claim" | "marker"; wasUnseen: boolean } & Clash);
