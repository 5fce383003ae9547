import type { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo } from "../catalog/types.ts";
import type { Layer, PlaybackState } from "../playback/types.ts";

/** A layer of the past. It has no `playback` to command, only the id and state that the playback had. */
export interface RecordedLayer extends Layer<ClipInfo> {
  readonly playbackId: string;
  readonly state: PlaybackState;
}

/** A room's past, readable at any instant. Times are seconds from the start of the recording. */
export interface Recording {
  readonly duration: number;
  /** True when the file ends in a broken chunk, as it may after a crash. All before the cut is there. */
  readonly truncated: boolean;
  /** Every version that was played. */
  readonly catalog: Catalog;
  /** The ids of the hosts that existed at `time`; without it, at any time. */
  hosts(time?: number): string[];
  /** What the host was playing, oldest first. Empty while it did not exist. */
  layersAt(host: string, time: number): RecordedLayer[];
}

export interface Recorder {
  /** Writes the last chunk. */
  stop(): void;
}
