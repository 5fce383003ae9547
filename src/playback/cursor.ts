import type { Edge } from "../catalog/pin.ts";
import type { Leg, Place, PlaybackRecord } from "./record.ts";
import { NONE } from "./record.ts";
import { edgesOf, nearestCycle, nominalRate, positionOf } from "./timeline.ts";

interface CursorState extends Place {
  leg: number;
  start: Leg;
  /** An edge on this very place has not been passed yet. */
  isFresh: boolean;
}

/** A leg's first place comes rounded over the wire, and must still find the marker that it was aimed at. */
const AIM = 6e-6;
/** How many predicted seeks and reversals can be taken back without passing their markers again. */
const UNDO_DEPTH = 8;
/** In seconds. Up to here, a silence is the lesser harm than a marker that repeats. */
const LONGEST_CORRECTION = 15;

/** How far a playback's markers have been scanned. It does not go back for a correction, so that repeats none. */
export class Cursor implements CursorState {
  cycle = 0;
  time = 0;
  leg = 0;
  start!: Leg;
  isFresh = false;
  #earlier: CursorState[] | undefined;
  /** The highest rate that it has followed, rounded up so that it takes no memory of its own. */
  #topRate = 1;
  /** The clip of a blend space whose markers it has been following. */
  #part = 0;
  /** The slots that it passed in this cycle under other clips of the blend space. */
  #passedSlots: readonly number[] = NONE;

  /** At the start of the record's leg, or else just past `place`. */
  constructor(record: PlaybackRecord, place?: Readonly<Place>) {
    this.#startLeg(record);
    if (place) this.skipTo(place);
  }

  state(): CursorState {
    return { cycle: this.cycle, time: this.time, leg: this.leg, start: this.start, isFresh: this.isFresh };
  }

  skipTo(place: Readonly<Place>): void {
    if (place.cycle !== this.cycle) this.#passedSlots = NONE;
    this.cycle = place.cycle;
    this.time = place.time;
    this.isFresh = false;
  }

  /** Follows the record into its current leg. True when that was a jump or a turn. */
  follow(record: PlaybackRecord): boolean {
    const { index } = record.leg;
    if (isOn(this, record.leg)) return false;
    const undone = this.#earlier?.find((state) => isOn(state, record.leg));
    this.#earlier = [...(this.#earlier ?? []), this.state()].filter(({ leg }) => leg < index).slice(-UNDO_DEPTH);
    if (undone) Object.assign(this, undone);
    else this.#startLeg(record);
    return true;
  }

  isPast(record: PlaybackRecord, place: Readonly<Place>): boolean {
    const beyond = this.cycle - place.cycle || this.time - place.time;
    return record.backwards ? beyond < 0 : beyond > 0;
  }

  /** A loop that was put far back starts over from there, or it would be silent for as long as the jump. True if so. */
  returnFromAfar(record: PlaybackRecord, place: Readonly<Place>): boolean {
    this.#topRate = Math.max(this.#topRate, Math.ceil(Math.abs(nominalRate(record))));
    if (place.cycle === this.cycle || !this.isPast(record, place)) return false;
    const distance = Math.abs(positionOf(record, this) - positionOf(record, place));
    const isFar = distance > LONGEST_CORRECTION * this.#topRate;
    if (isFar) this.skipTo(place);
    return isFar;
  }

  /** Leaves out whole cycles that lie more than `seconds` behind `place`. */
  skipOlder(record: PlaybackRecord, place: Readonly<Place>, seconds: number): void {
    const { duration } = record.intent.pin;
    const cycles = duration > 0 ? Math.ceil((seconds * Math.abs(nominalRate(record))) / duration) + 1 : 0;
    const sign = record.backwards ? -1 : 1;
    if ((place.cycle - this.cycle) * sign <= cycles) return;
    this.skipTo({ cycle: place.cycle - cycles * sign, time: record.backwards ? duration : 0 });
  }

  /** Moves to `place`, and visits each edge on the way in order. `edge` is undefined at the start of a cycle. */
  moveTo(record: PlaybackRecord, place: Readonly<Place>, visit: (cycle: number, edge?: Edge) => void): void {
    if (this.isPast(record, place)) return;
    const sign = record.backwards ? -1 : 1;
    if (record.blend && record.blend.part !== this.#part) this.#changePart(record, record.blend.part, visit);
    for (let passed = 0; passed <= (place.cycle - this.cycle) * sign; passed++) {
      const cycle = this.cycle + passed * sign;
      const edges = edgesOf(record, cycle);
      if (passed > 0) visit(cycle);
      for (let i = 0; i < edges.length; i++) {
        const edge = edges[sign > 0 ? i : edges.length - 1 - i];
        if (cycle === place.cycle && (edge.time - place.time) * sign > 0) break;
        const isNew = passed > 0 ? !isAtTurn(record, edge) : this.#isAhead(edge, sign) && !this.#hasPassed(edge);
        if (isNew) visit(cycle, edge);
      }
    }
    this.skipTo(place);
  }

  /** The place of the next edge that `matters`, in this cycle or the next. */
  nextPlace(record: PlaybackRecord, matters: (edge: Edge) => boolean): Place | undefined {
    const sign = record.backwards ? -1 : 1;
    const edge = firstEdge(record, this.cycle, (each) => matters(each) && this.#isAhead(each, sign));
    if (edge) return { cycle: this.cycle, time: (edge.time - this.time) * sign < 0 ? this.time : edge.time };
    const cycle = this.cycle + sign;
    const first = nearestCycle(record, cycle) === cycle ? firstEdge(record, cycle, matters) : undefined;
    return first && { cycle, time: first.time };
  }

  /**
   * Another clip of the blend space has become the heaviest. A marker that both clips have is one event in each cycle:
   * it is not passed twice, and if the new clip has it behind the cursor while the old had it ahead, it is passed now.
   */
  #changePart(record: PlaybackRecord, part: number, visit: (cycle: number, edge: Edge) => void): void {
    const sign = record.backwards ? -1 : 1;
    const markersOf = (index: number) => edgesOf(record, this.cycle, index).filter(({ isFarEnd }) => !isFarEnd);
    const old = markersOf(this.#part).filter((edge) => !this.#hasPassed(edge));
    const slotsOf = (isAhead: boolean) =>
      old.filter((edge) => this.#isAhead(edge, sign) === isAhead).map(({ placed }) => placed.slot);
    const awaited = slotsOf(true);
    this.#passedSlots = [...this.#passedSlots, ...slotsOf(false)];
    this.#part = part;
    for (const edge of markersOf(part)) {
      if (awaited.includes(edge.placed.slot) && !this.#isAhead(edge, sign)) visit(this.cycle, edge);
    }
  }

  #hasPassed({ placed, isFarEnd }: Edge): boolean {
    return !isFarEnd && this.#passedSlots.includes(placed.slot);
  }

  #isAhead(edge: Edge, sign: number): boolean {
    const distance = (edge.time - this.time) * sign;
    return distance > 0 || (this.isFresh && distance >= -AIM);
  }

  #startLeg({ leg, blend }: PlaybackRecord): void {
    this.#part = blend?.part ?? 0;
    this.#passedSlots = NONE;
    this.skipTo(leg);
    this.leg = leg.index;
    this.start = leg;
    this.isFresh = !leg.turned;
  }
}

/** In the playback's direction. */
function firstEdge(record: PlaybackRecord, cycle: number, isWanted: (edge: Edge) => boolean): Edge | undefined {
  const edges = edgesOf(record, cycle);
  return record.backwards ? edges.findLast(isWanted) : edges.find(isWanted);
}

/** A ping-pong met this marker at the end of the cycle before. */
function isAtTurn({ intent, backwards }: PlaybackRecord, { time, placed }: Edge): boolean {
  return intent.pingPong && !placed.isWindow && time === (backwards ? intent.pin.duration : 0);
}

/** A refused seek and one of the authority's may have the same index. A turn is the same wherever it came to lie. */
function isOn({ leg, start }: CursorState, { index, turned, time }: Leg): boolean {
  return leg === index && start.turned === turned && (turned || Math.abs(start.time - time) < 2 * AIM);
}
