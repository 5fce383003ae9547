import type { CommandRequest, Host, PlayOptions, Point } from "../index.ts";

/** How a state's clip is played, and what follows it. A state is named by its clip, blend space or control. */
export interface State<Input, Name extends string = string>
  extends Omit<PlayOptions, "track" | "version" | "delay" | "restart" | "blend" | "target"> {
  /** The state that follows its end. */
  next?: Name;
  /** For a blend space: its point, from the latest input. */
  blend?: (input: Input) => readonly number[];
  /** For a control: its target, from the latest input. */
  target?: (input: Input) => Point;
  /** The seconds over which `blend` or `target` moves to a new value. Default 0. */
  inputFade?: number;
}

/** For each of some tracks, the states that it must be in. Null is the empty track. */
export type Conditions = { readonly [track: string]: readonly (string | null)[] | undefined };

/** A way from one state to another on a track, where null is the empty track. It has `on`, `when` or both. */
export interface Transition<Input, Name extends string = string, While = Conditions> {
  /** "*" is any state but `to`, the empty track included. */
  from: Name | null | "*" | readonly (Name | null)[];
  /** Null stops the track. */
  to: Name | null;
  /** The event that takes it. */
  on?: string;
  /** Must hold for the latest input. Without `on`, `update` takes the transition as soon as it does. */
  when?: (input: Input) => boolean;
  /** A window of the state that it leaves, which must be open. */
  during?: string;
  /** The states that other tracks must be in. */
  while?: While;
  /** In place of the state's own; towards null, the stop's fade. */
  fadeIn?: number;
  /** No client may take it. */
  authorityOnly?: boolean;
}

/** The states of one track, and the ways between them. */
export interface Track<Input, Name extends string = string, While = Conditions> {
  /** Played whenever the track is empty. */
  start?: Name;
  /** The states that other tracks must be in for `start` to be played. Otherwise an empty track stays empty. */
  startWhile?: While;
  /** What each state has unless it says otherwise. */
  defaults?: Omit<State<Input>, "next">;
  /** By the names of their clips. */
  states: Record<string, State<Input, Name>>;
  /** The first that fits is taken. */
  transitions?: readonly Transition<Input, Name, While>[];
}

/** A graph's tracks by name, in the order in which a driver takes them. */
export type Tracks<Input> = Record<string, Track<Input>>;

/** The states of each track of a definition. */
export type StatesOf<T extends Tracks<never>> = { [Name in keyof T & string]: keyof T[Name]["states"] & string };

/** The type of a field, over those members of a union that have it. */
export type FieldOf<T, Name extends string> = T extends { readonly [Key in Name]?: infer Value }
  ? Name extends keyof T
    ? NonNullable<Value>
    : never
  : never;

/** The transitions of a definition, as a union. */
export type TransitionsOf<T> = Extract<FieldOf<T[keyof T], "transitions">, readonly unknown[]>[number];

/** The events of a definition. */
export type EventsOf<T> = FieldOf<TransitionsOf<T>, "on"> & string;

/** What a `while` may say in a definition. A name that some `while` has, and that is no track's, can have no value. */
export type ConditionsOf<
  T extends Tracks<never>,
  Given = FieldOf<TransitionsOf<T>, "while"> | FieldOf<T[keyof T], "startWhile">,
> = {
  readonly [Name in keyof T | (Given extends unknown ? keyof Given : never)]?: Name extends keyof StatesOf<T>
    ? readonly (StatesOf<T>[Name] | null)[]
    : never;
};

/** A definition, with each name narrowed to those that it declares. */
export type CheckedTracks<Input, T extends Tracks<never>> = {
  [Name in keyof T]: Track<Input, keyof T[Name]["states"] & string, ConditionsOf<T>>;
};

/** The second argument of `defineGraph`. */
export interface GraphOptions {
  /** For how many seconds `update` tries again an event that no transition took. Default 0.15. */
  inputBuffer?: number;
}

/** A change of state that a driver made. */
export interface TakenTransition {
  /** The track's name. */
  track: string;
  /** Null for the empty track. */
  from: string | null;
  /** Null for the empty track. */
  to: string | null;
  /** Undefined for a `start`, and for a transition with only a `when`. */
  event: string | undefined;
  /** On the host's clock. */
  at: number;
}

/** Runs a graph on one host. It reads the states from the host's tracks, so a new driver restarts nothing. */
export interface Driver<
  Input,
  States extends Record<string, string> = Record<string, string>,
  Event extends string = string,
  TrackName extends string = keyof States & string,
> {
  /** Call on every frame. Starts empty tracks, takes transitions that are due, and feeds `blend` and `target`. */
  update(input: Input): void;
  /** Takes on each track the first transition `on` the event. True if any took it at once; otherwise it is buffered. */
  send(event: Event): boolean;
  /** The name of the clip that has the track, or null if it is empty or only fading out. */
  state<Name extends TrackName>(track: Name): States[Name] | null;
  /** The graph's tracks, in order. */
  readonly tracks: readonly TrackName[];
  /** The last that this driver took. A `next`, or another machine's transition, does not show here. */
  readonly lastTransition: TakenTransition | undefined;
}

/** What `graph.authorize` answers. An `authorize` of your own must return anything but true as it is. */
export type GraphVerdict = true | { deny: string; waitUntil?: undefined } | { waitUntil: number; deny?: undefined };

/** One definition that drives hosts, and tells the authority what a client may ask. */
export interface Graph<
  Input,
  States extends Record<string, string> = Record<string, string>,
  Event extends string = string,
  TrackName extends string = keyof States & string,
> {
  /** Its tracks, in order. */
  readonly tracks: readonly TrackName[];
  /** Makes a driver for an owner's, the authority's or a local host. On any other host it only reads the states. */
  drive(host: Host): Driver<Input, States, Event, TrackName>;
  /** For `new Authority({ authorize })`. It needs no `this`, so a game can call it from its own. */
  readonly authorize: (request: CommandRequest) => GraphVerdict;
  /** The source of a Mermaid state diagram. */
  toMermaid(): string;
}
