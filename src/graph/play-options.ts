import type { PlayOptions } from "../index.ts";

type StateOption = Exclude<keyof PlayOptions, "track" | "version" | "delay" | "restart" | "blend" | "target">;

/** What a play has when neither its caller nor its clip says. The type makes a new play option appear here. */
const UNSAID: { readonly [Name in StateOption]: PlayOptions[Name] } = {
  loop: false,
  speed: 1,
  weight: 1,
  from: undefined,
  fadeIn: 0,
  fadeOut: 0,
  hold: false,
  lateBind: "phaseAligned",
  missedAfter: undefined,
  locked: false,
  pingPong: false,
  priority: 0,
  mask: undefined,
  additive: false,
};

/** The play options that a state may have. */
export const STATE_PLAY_OPTIONS = Object.keys(UNSAID) as StateOption[];

/** The first option in which two plays differ, besides their track and version. */
export function firstDifference(a: PlayOptions, b: PlayOptions): keyof PlayOptions | undefined {
  if ((a.delay ?? 0) !== (b.delay ?? 0)) return "delay";
  return [...STATE_PLAY_OPTIONS, "blend" as const, "target" as const].find(
    (name) => JSON.stringify(meaningOf(a, name)) !== JSON.stringify(meaningOf(b, name)),
  );
}

function meaningOf(options: PlayOptions, name: StateOption | "blend" | "target"): unknown {
  if (name === "blend" || name === "target") return options[name];
  if (name === "mask") return [options.mask?.include, options.mask?.exclude, options.mask?.space ?? "local"];
  return options[name] ?? UNSAID[name];
}
