import type { VirtualTime } from "./virtual-time.ts";

/** Every event of an authority or a replica, in the order of delivery. */
export class EventLog<Events> {
  /** `at` is the virtual time of delivery. Empty the array to free them. */
  readonly all: { readonly type: keyof Events; readonly at: number; readonly event: Events[keyof Events] }[] = [];

  /** The events of one type. */
  of<Type extends keyof Events>(type: Type): Events[Type][] {
    return this.all.filter((entry) => entry.type === type).map((entry) => entry.event as Events[Type]);
  }

  /** @internal `types` is a record so that the compiler reports one that is left out. */
  listen(
    source: { on(type: keyof Events, listener: (event: Events[keyof Events]) => void): unknown },
    types: Record<keyof Events, true>,
    time: VirtualTime,
  ): void {
    for (const type of Object.keys(types) as (keyof Events)[]) {
      source.on(type, (event) => this.all.push({ type, at: time.now, event }));
    }
  }
}

export const SHARED_EVENTS = {
  playAccepted: true,
  stopped: true,
  superseded: true,
  ended: true,
  windowOpened: true,
  windowClosed: true,
  marker: true,
  error: true,
} as const;
