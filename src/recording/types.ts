import type { Json } from "../base/json.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo } from "../catalog/types.ts";
import type { Layer, PlaybackState } from "../playback/types.ts";

/** A layer of the past. It has no `playback` to command, only the id and state that the playback had. */
export interface RecordedLayer extends Layer<ClipInfo> {
  /** The `id` of the playback that made this layer. */
  readonly playbackId: string;
  /** The state that the playback was in at that instant. */
  readonly state: PlaybackState;
}

/** A room's past, readable at any instant. Times are seconds from the start of the recording. */
export interface Recording {
  /** Seconds from the start to the last instant that was recorded. */
  readonly duration: number;
  /** True when the file ends in a broken chunk, as it may after a crash. All before the cut is there. */
  readonly truncated: boolean;
  /** Every version that was played. */
  readonly catalog: Catalog;
  /** The ids of the hosts that existed at `time`; without it, at any time. */
  hosts(time?: number): string[];
  /** The `data` that the host was spawned with: at `time`, or else the first of that id. */
  dataOf(host: string, time?: number): Json | undefined;
  /** What the host was playing, oldest first. Empty while it did not exist. */
  layersAt(host: string, time: number): RecordedLayer[];
}

/** A recording in progress, as `record` returns it. */
export interface Recorder {
  /** Writes the last chunk. */
  stop(): void;
}
