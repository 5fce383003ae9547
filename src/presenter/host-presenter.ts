import type { Handle } from "../playback/handle.ts";
import type { PlaybackRecord } from "../playback/record.ts";
import { isActive, NONE } from "../playback/record.ts";
import type { Layer } from "../playback/types.ts";
import { Composer } from "./composer.ts";
import type { ContentEntry } from "./content/coordinator.ts";
import type { Ticket } from "./content/ticket.ts";
import { sameTicket } from "./content/ticket.ts";
import type { PresentedHandle, PresenterContext } from "./context.ts";
import { EvaluatorBinding } from "./evaluator-binding.ts";
import type { PresentingHost } from "./playback-presenter.ts";
import { PlaybackPresenter } from "./playback-presenter.ts";
import type { ReusedLayer } from "./reused-layer.ts";
import type { Member } from "./shown/member.ts";
import { ShownWeights } from "./shown/shown-weights.ts";
import type { Evaluator } from "./types.ts";

/** How often waits that can run out are looked at when there is nothing to show them on. */
const UNATTACHED_INTERVAL = 0.25;
/** After so long without a frame, nobody remembers the last one, and nothing needs to be smoothed from it. */
const LONGEST_FRAME = 1;

/**
 * Turns one host's playbacks into layers for its evaluator. A frame does the least of three things that will do:
 * after a change it is composed in full; after a setter or at a marker the layers are placed afresh; and otherwise they
 * only follow the straight lines that they were last given.
 */
export class HostPresenter<Content> implements PresentingHost<Content> {
  readonly context: PresenterContext<Content>;
  readonly binding: EvaluatorBinding<Content>;
  /** Oldest first. Replaced, never changed, since a frame may end a playback while it walks the list. */
  playbacks: readonly PlaybackPresenter<Content>[] = NONE;
  /** The picture stands still on this machine. */
  isPaused = false;
  readonly #composer = new Composer<Content>();
  readonly #weights = new ShownWeights();
  /** When a frame must next be composed in full. */
  #composeAt = -Infinity;
  /** A command has bent the layers' lines since the last frame. */
  #needsPlan = false;
  /** The last frame moved, on the skeleton that it has now. */
  #wasOnScreen = false;
  #isClosed = false;

  constructor(context: PresenterContext<Content>, hostId: string) {
    this.context = context;
    this.binding = new EvaluatorBinding(context, hostId);
  }

  /** Those of the last frame. */
  get layers(): readonly ReusedLayer<Content>[] {
    return this.#composer.layers;
  }

  get isEmpty(): boolean {
    return !this.binding.evaluator && this.playbacks.length === 0;
  }

  attach(evaluator: Evaluator<Content>): void {
    const { generation } = this.binding;
    this.binding.attach(evaluator);
    this.#wasOnScreen &&= generation === this.binding.generation;
    this.#evaluatorChanged();
  }

  detach(evaluator?: Evaluator<Content>): void {
    if (evaluator && evaluator !== this.binding.evaluator) return;
    this.binding.detach();
    this.#evaluatorChanged();
  }

  add(handle: PresentedHandle, joinedAt: number | undefined): PlaybackPresenter<Content> {
    const playback = new PlaybackPresenter(this, handle, joinedAt);
    this.playbacks = this.playbacks.concat(playback);
    return playback;
  }

  remove(playback: PlaybackPresenter<Content>): void {
    this.playbacks = this.playbacks.filter((other) => other !== playback);
    playback.dispose();
    this.invalidate();
  }

  /** The host is gone, and its picture with it at once. With `isForGood`, the evaluator is let go after one last frame. */
  clear(isForGood: boolean): void {
    this.#weights.clear(this.playbacks);
    for (const playback of this.playbacks) this.remove(playback);
    this.#composer.finish();
    this.#isClosed = isForGood;
  }

  invalidate(): void {
    this.#composeAt = -Infinity;
    this.context.hosts.add(this);
  }

  replan(): void {
    this.#needsPlan = true;
  }

  /** Commits a load's result to the playback that the ticket was issued for, if that still holds it. */
  redeem(ticket: Ticket, entry: ContentEntry<Content>): boolean {
    const playback = this.playbacks.find(({ lease }) => lease?.ticket && sameTicket(lease.ticket, ticket));
    playback?.lease?.commit(entry);
    playback?.changed();
    return playback !== undefined;
  }

  hasEarlyOn(track: string): boolean {
    return this.playbacks.some(({ timeline, handle }) => timeline.isEarly && handle.track === track);
  }

  successorOf(earlier: Handle): PlaybackRecord | undefined {
    return this.playbacks.find(
      ({ handle }) => handle !== earlier && handle.track === earlier.track && isActive(handle.record),
    )?.record;
  }

  frame(now: number): void {
    if (this.isPaused) this.#standStill(now);
    else if (now >= this.#composeAt) this.#compose(now);
    else if (this.#needsPlan || !this.#composer.follow(now)) this.#place(now);
    this.binding.present(this.#composer.layers, now);
  }

  /** A frame in which every status stands, and every weight is the timeline's. */
  #place(now: number): void {
    const { playbacks } = this;
    for (let i = 0; i < playbacks.length; i++) playbacks[i].timeline.setTime(playbacks[i].handle.owner.catchUp(now));
    // Time may have brought a change of its own just now.
    if (now >= this.#composeAt || this.#weights.isActive) {
      this.#compose(now);
      return;
    }
    this.#needsPlan = false;
    for (let i = 0; i < playbacks.length; i++) {
      const playback = playbacks[i];
      const { timeline } = playback;
      if (playback.status !== "showing") continue;
      timeline.moveTo(timeline.record, timeline.at, now);
      timeline.endFrame();
      playback.weight = timeline.weight;
      this.#composer.addMoving(playback, now);
    }
    this.#composer.finish();
  }

  #compose(now: number): void {
    const { binding } = this;
    if (this.#isClosed) {
      binding.present(NONE, now, true);
      binding.detach();
    }
    // A command from inside the evaluator's `check` lowers it again.
    this.#composeAt = Infinity;
    this.#needsPlan = false;
    for (const playback of this.playbacks) playback.decide(now);
    if (this.playbacks.length > 1) this.#sortPlaybacks();
    this.#weigh(now);
    const isWaiting = this.#writeLayers(now);
    if (isWaiting || this.#weights.needsEachFrame) {
      this.#composeAt = Math.min(this.#composeAt, binding.evaluator ? now : now + UNATTACHED_INTERVAL);
    }
    if (this.isEmpty) this.context.hosts.delete(this);
  }

  #weigh(now: number): void {
    const { settings, lastFramedAt } = this.context;
    const isAttached = this.binding.evaluator !== undefined;
    const seconds = this.#wasOnScreen && now < lastFramedAt + LONGEST_FRAME ? now - lastFramedAt : Infinity;
    if (!isAttached) this.#weights.clear(this.playbacks);
    this.#weights.weigh(this.playbacks, {
      shown: isAttached ? this.layers : NONE,
      seconds,
      lateFadeIn: settings.lateFadeIn,
      now,
    });
    this.#wasOnScreen = isAttached;
  }

  /** Also lets go of what has left the picture for good. True while time alone may change a playback's status. */
  #writeLayers(now: number): boolean {
    const { binding } = this;
    const composer = this.#composer;
    let isWaiting = false;
    for (const playback of this.playbacks) {
      const { status, frozen, timeline, lease } = playback;
      const isLeaving = status !== "showing" && playback.weight > 0;
      if (isLeaving) timeline.runOn(now);
      // A new skeleton may not take what stays from before it.
      const fits = !(frozen || isLeaving) || !binding.misfitOf(lease);
      if (frozen && fits) composer.addFrozen(playback, frozen, now);
      if (playback.isInFrame || (isLeaving && fits)) composer.addMoving(playback, now);
      if (status === "over" && !frozen && !isLeaving) this.remove(playback);
      else
        isWaiting ||= binding.evaluator ? playback.needsEachFrame : playback.record.intent.lateBind !== "phaseAligned";
    }
    composer.finish();
    return isWaiting;
  }

  /** A prediction that is confirmed may turn out older than a play of the authority's that was heard of first. */
  #sortPlaybacks(): void {
    const { playbacks } = this;
    if (playbacks.some((playback, i) => i > 0 && byAge(playbacks[i - 1], playback) > 0))
      this.playbacks = playbacks.toSorted(byAge);
  }

  /** The layers stand, but a new skeleton may not take them all, and what ends out of the picture is let go. */
  #standStill(now: number): void {
    const composer = this.#composer;
    this.#wasOnScreen = false;
    for (const playback of this.playbacks) {
      const isIts = (layer: Layer<Content>) => layer.playback === playback.handle;
      const awaitsReplay = playback.standStill(now);
      if (composer.layers.some(isIts) && this.binding.misfitOf(playback.lease)) {
        composer.layers = composer.layers.filter((layer) => !isIts(layer));
      }
      if (playback.handle.reason && !awaitsReplay && !composer.layers.some(isIts)) this.remove(playback);
    }
  }

  #evaluatorChanged(): void {
    for (const playback of this.playbacks) playback.changed();
    this.invalidate();
  }
}

function byAge({ handle: a }: Member, { handle: b }: Member): number {
  return a.owner === b.owner ? a.record.epoch - b.record.epoch : a.key - b.key;
}
