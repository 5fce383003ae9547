import type { Pin } from "../catalog/pin.ts";
import { NONE } from "../playback/record.ts";
import type { ContentCoordinator, ContentEntry, Waiter } from "./content.ts";

/** The content of all a pin's parts, kept from eviction until `release`. */
export class Holding<Content> {
  readonly entries: readonly ContentEntry<Content>[];
  /** Not committed yet. */
  missing: readonly ContentEntry<Content>[];
  readonly #coordinator: ContentCoordinator<Content>;
  #waiter: Waiter<Content> | undefined;

  constructor(coordinator: ContentCoordinator<Content>, pin: Pin) {
    this.#coordinator = coordinator;
    const entries = pin.parts.map((part) => coordinator.acquire(part));
    this.entries = entries.length === 1 ? entries[0].alone : entries;
    this.missing = this.entries.every(({ resident }) => resident)
      ? NONE
      : this.entries.filter(({ resident }) => !resident);
  }

  /** Takes the place of the waiter before it, and the loads go on. `revokes` counts the old one's ticket as revoked. */
  wait(waiter: Waiter<Content> | undefined, revokes: boolean): void {
    for (const entry of this.missing) {
      if (this.#waiter && revokes) this.#coordinator.revoke(entry, this.#waiter);
      else if (this.#waiter) entry.waiters.delete(this.#waiter);
      if (waiter) entry.waiters.add(waiter);
    }
    this.#waiter = waiter;
  }

  commit(entry: ContentEntry<Content>): void {
    const missing = this.missing.filter((other) => other !== entry);
    this.missing = missing.length > 0 ? missing : NONE;
    if (missing.length === 0) this.#waiter = undefined;
  }

  release(): void {
    this.wait(undefined, true);
    for (const entry of this.entries) this.#coordinator.release(entry);
  }
}
