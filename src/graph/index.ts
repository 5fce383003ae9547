export { defineGraph } from "./define-graph.ts";
export type {
  CheckedTracks,
  Conditions,
  ConditionsOf,
  Driver,
  EventsOf,
  FieldOf,
  Graph,
  GraphOptions,
  GraphVerdict,
  State,
  StatesOf,
  TakenTransition,
  Track,
  Tracks,
  Transition,
  TransitionsOf,
} from "./types.ts";
