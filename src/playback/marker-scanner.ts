import type { Edge, PlacedMarker } from "../catalog/pin.ts";
import { Cursor } from "./cursor.ts";
import type { Handle } from "./handle.ts";
import { enter, type Ledger } from "./ledger.ts";
import { markerEvent } from "./marker-event.ts";
import { hasEnded, isActive, NONE, type Place, type PlaybackRecord } from "./record.ts";
import { edgesOf, instantOf, placeAt, rateOf } from "./timeline.ts";

interface OpenWindow {
  readonly ordinal: number;
  readonly cycle: number;
  /** When it opened. A save does not keep this. */
  readonly at?: number;
}

/** More than an edge may be crossed early by rounding. */
const MOMENT = 1e-6;

const matters = ({ placed: { isWindow, marker } }: Edge) => isWindow || (marker.kind ?? "cosmetic") !== "cosmetic";

/** The windows that hold `place`. A window includes the end by which it is entered. */
export function windowsAt(record: PlaybackRecord, { cycle, time }: Readonly<Place>): PlacedMarker[] {
  if (!isActive(record)) return [];
  return edgesOf(record, cycle)
    .filter(({ isFarEnd }) => isFarEnd)
    .map(({ placed }) => placed)
    .filter((each) =>
      record.backwards ? time > each.time && time <= each.until : time >= each.time && time < each.until,
    );
}

/** Follows a playback's logical position, seen or not: it opens and closes windows, and fires gameplay and claim markers. */
export class MarkerScanner {
  readonly cursor: Cursor;
  ledger: Ledger = {};
  open: OpenWindow[] = [];
  /** When its last gameplay marker, or claim that counted, was crossed. */
  firedAt = -Infinity;
  readonly #handle: Handle;
  /** The furthest cycle of this leg in which claim markers were offered, and their slots. */
  #offered: { readonly cycle: number; readonly slots: readonly number[] } | undefined;

  constructor(handle: Handle, from?: Readonly<Place>) {
    this.#handle = handle;
    this.cursor = new Cursor(handle.record, from);
  }

  /** When `crossNext` is due. */
  nextAt(): number {
    const { record } = this.#handle;
    const place = record.phase === "playing" && rateOf(record) !== 0 ? this.#nextPlace() : undefined;
    return place ? instantOf(record, place.cycle, place.time) : Infinity;
  }

  /** Goes by place and not by time, so that no rounding can leave it short of the edge. */
  crossNext(): void {
    this.#scan(this.#nextPlace() as Place, this.nextAt());
  }

  catchUp(at: number): void {
    const { record } = this.#handle;
    if (record.phase === "playing" || hasEnded(record)) this.#scan(placeAt(record, at), at);
    else this.closeAll(at);
  }

  /** Goes back to where the playback is, if that is short of what was scanned. The ledger keeps markers from repeating. */
  retrace(at: number): void {
    const { record } = this.#handle;
    if (record.phase !== "playing" || !this.cursor.isPast(record, placeAt(record, at + MOMENT))) return;
    this.cursor.skipTo(placeAt(record, at));
    this.#matchWindows(this.cursor, at);
  }

  /** Notes that a claim marker is being emitted. False if it was already: a correction or a new owner can come back to it. */
  offer({ slot }: PlacedMarker, cycle: number): boolean {
    const { cycle: lastCycle, slots } = this.#offered ?? { cycle, slots: NONE as readonly number[] };
    const isOld = cycle === lastCycle ? slots.includes(slot) : cycle < lastCycle !== this.#handle.record.backwards;
    if (!isOld) this.#offered = { cycle, slots: cycle === lastCycle ? [...slots, slot] : [slot] };
    return !isOld;
  }

  closeAll(at: number): void {
    for (const window of this.open) this.#close(window, at);
  }

  #nextPlace(): Place | undefined {
    return this.cursor.nextPlace(this.#handle.record, matters);
  }

  #scan(place: Place, at: number): void {
    const { record, owner } = this.#handle;
    const { cursor } = this;
    const isNewLeg = cursor.follow(record);
    if (isNewLeg) this.#matchWindows(cursor, Math.min(at, record.anchor));
    if (cursor.returnFromAfar(record, place) || isNewLeg) this.#offered = undefined;
    if (cursor.isPast(record, place)) {
      // A correction took it back. While it runs, it will be there again in a moment, and no window should flicker.
      if (rateOf(record) !== 0 && owner.clock.frozenAt === undefined) return;
      cursor.skipTo(place);
    }
    if (!owner.authoritative) cursor.skipOlder(record, place, 1);
    if (cursor.isFresh) this.#matchWindows(cursor, Math.min(at, record.anchor));
    cursor.moveTo(record, place, (cycle, edge) => {
      if (edge) this.#cross(edge, cycle, Math.min(at, instantOf(record, cycle, edge.time)));
    });
    this.#matchWindows(place, at);
  }

  #cross({ placed, isFarEnd }: Edge, cycle: number, at: number): void {
    const { record, owner } = this.#handle;
    const isGameplay = owner.authoritative && !isFarEnd && placed.marker.kind === "gameplay";
    if (isGameplay && enter(this.ledger, placed.slot, cycle, 1)) {
      this.firedAt = Math.max(this.firedAt, at);
      this.#emit("marker", placed, cycle, at);
    }
    if (owner.makesClaims && !isFarEnd && placed.marker.kind === "claim") this.#offerClaim(placed, cycle, at);
    if (!placed.isWindow) return;
    const window = this.#opened(placed);
    if (isFarEnd === record.backwards) this.#open(placed, cycle, at);
    else if (window) this.#close(window, at);
  }

  #offerClaim(placed: PlacedMarker, cycle: number, at: number): void {
    const { owner } = this.#handle;
    const { events } = owner.context;
    if (!events.wants("marker") || !this.offer(placed, cycle)) return;
    events.push("marker", markerEvent(this.#handle, placed, cycle, owner.emitterTime(at), false));
  }

  #matchWindows(place: Readonly<Place>, at: number): void {
    const { record } = this.#handle;
    if (!record.intent.pin.hasWindows) return;
    const inside = windowsAt(record, place);
    for (const window of this.open) {
      if (window.cycle !== place.cycle || !inside.some(({ ordinal }) => ordinal === window.ordinal))
        this.#close(window, at);
    }
    for (const placed of inside) this.#open(placed, place.cycle, at);
  }

  #opened(placed: PlacedMarker): OpenWindow | undefined {
    return this.open.find(({ ordinal }) => ordinal === placed.ordinal);
  }

  #open(placed: PlacedMarker, cycle: number, at: number): void {
    if (this.#opened(placed)) return;
    this.open = [...this.open, { ordinal: placed.ordinal, cycle, at }];
    this.#emit("windowOpened", placed, cycle, at);
  }

  #close(window: OpenWindow, at: number): void {
    this.open = this.open.filter((other) => other !== window);
    const placed = this.#handle.record.intent.pin.markers[window.ordinal];
    this.#emit("windowClosed", placed, window.cycle, Math.max(at, window.at ?? at));
  }

  #emit(type: "marker" | "windowOpened" | "windowClosed", placed: PlacedMarker, cycle: number, at: number): void {
    const { owner } = this.#handle;
    owner.context.events.push(
      type,
      markerEvent(this.#handle, placed, cycle, owner.emitterTime(at), owner.authoritative),
    );
  }
}
