import type { Pin } from "../../catalog/pin.ts";
import { NONE } from "../../playback/record.ts";
import type { ContentCoordinator, ContentEntry, Waiter } from "./coordinator.ts";
import type { Ticket } from "./ticket.ts";

/** The content of all a pin's parts, kept from eviction until `release`. */
export class ContentLease<Content> {
  readonly entries: readonly ContentEntry<Content>[];
  /** Those whose content has not been committed to this lease yet. */
  missing: readonly ContentEntry<Content>[];
  /** For whom it waits, while something is missing. */
  ticket: Ticket | undefined;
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

  /** Waits under a new ticket, which `redeem` is given with each result. A new skeleton revokes the old ticket. */
  waitWith(ticket: Ticket, redeem: (ticket: Ticket, entry: ContentEntry<Content>) => boolean): void {
    const revokes = this.ticket?.evaluatorGeneration !== ticket.evaluatorGeneration;
    this.ticket = ticket;
    this.wait({ loaded: (entry) => redeem(ticket, entry) }, revokes);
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
    if (missing.length === 0) this.#waiter = this.ticket = undefined;
  }

  release(): void {
    this.wait(undefined, true);
    for (const entry of this.entries) this.#coordinator.release(entry);
  }
}
