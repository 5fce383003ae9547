export { Authority } from "./authority/authority.ts";
export type {
  AuthorityEvents,
  AuthorityHost,
  AuthorityMetrics,
  AuthorityOptions,
  CommandRequest,
  Peer,
  RecentPlay,
  RequestFacts,
  SpawnOptions,
  TimeSpan,
  Verdict,
} from "./authority/types.ts";
export { PlayheadError } from "./base/errors.ts";
export type { Json } from "./base/json.ts";
export type { Limits } from "./base/limits.ts";
export type { Summary } from "./base/summary.ts";
export { Catalog } from "./catalog/catalog.ts";
export { combineModels, type ModelClips } from "./catalog/combine-models.ts";
export type {
  BlendSpace,
  ClipInfo,
  Control,
  ControlAction,
  LateBind,
  Layering,
  Marker,
  MarkerKind,
  PlayOptions,
  Point,
  Right,
  TravelKey,
} from "./catalog/types.ts";
export type { Motion } from "./playback/motion.ts";
export type {
  EndReason,
  Host,
  Layer,
  LogicalEvents,
  MarkerEvent,
  Playback,
  PlaybackEvent,
  PlaybackState,
} from "./playback/types.ts";
export type { ContentOptions, Evaluator, PresentationMetrics, PresentationOptions } from "./presenter/types.ts";
export { explain } from "./replica/explain.ts";
export { Replica } from "./replica/replica.ts";
export type {
  LocalHost,
  RefusedEvent,
  ReplicaEvents,
  ReplicaHost,
  ReplicaMetrics,
  ReplicaOptions,
  ReplicaPlayback,
  TrackExplanation,
} from "./replica/types.ts";
export type { Channel, Link, Outcome, RefusalReason, Traffic } from "./wire/types.ts";
