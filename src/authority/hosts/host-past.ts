import type { ClipInfo } from "../../catalog/types.ts";
import type { Handle } from "../../playback/handle.ts";
import type { HostClock } from "../../playback/host-clock.ts";
import { layersOf } from "../../playback/layers.ts";
import { NONE } from "../../playback/record.ts";
import type { Layer } from "../../playback/types.ts";

/** Bounds what a burst of plays or pauses leaves behind. */
const PAST_ITEMS = 256;

/** A clock that the host had before it was paused or resumed. */
interface PastClock {
  /** When it was replaced, on the authority's clock. */
  readonly until: number;
  readonly clock: HostClock;
  /** Only for a paused clock. All changes under it have the same instant, so the records' history cannot order them. */
  readonly layers: readonly Layer<ClipInfo>[] | undefined;
}

/** What a host had a moment ago and has no more, while `layersAt` or a claim may still ask about it. */
export class HostPast<H extends Handle> {
  /** Playbacks whose tombstones are gone, or whose host is. */
  handles: readonly H[] = NONE;
  /** Oldest first. */
  clocks: readonly PastClock[] = NONE;

  get size(): number {
    return this.handles.length + this.clocks.length;
  }

  addHandles(handles: readonly H[]): void {
    this.handles = [...this.handles.slice(-PAST_ITEMS), ...handles];
  }

  /** `clock` held until `until`, on the authority's clock. `playing` are the host's playbacks. */
  addClock(clock: HostClock, until: number, playing: readonly H[]): void {
    const { frozenAt } = clock;
    const layers =
      frozenAt === undefined ? undefined : playing.flatMap((handle) => layersOf(handle.record, frozenAt, handle));
    this.clocks = [...this.clocks.slice(1 - PAST_ITEMS), { until, clock, layers }];
  }

  /** Undefined for an instant since the last pause or resumption. */
  clockAt(worldTime: number): PastClock | undefined {
    return this.clocks.find(({ until }) => worldTime < until);
  }

  /** When a clock that has been replaced showed `at`, on the authority's clock. */
  worldTimeOf(at: number): number | undefined {
    const past = this.clocks.find(({ until, clock }) => clock.frozenAt === undefined && at < until - clock.lag);
    return past && at + past.clock.lag;
  }

  /** Drops what is from before an instant, which is given on the host's clock and on the authority's. */
  forget(hostTime: number, worldTime: number): void {
    this.handles = this.handles.filter(({ record }) => (record.doneAt as number) >= hostTime);
    this.clocks = this.clocks.filter(({ until }) => until >= worldTime);
  }
}
