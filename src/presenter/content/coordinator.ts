import { describeCause, PlayheadError, quote } from "../../base/errors.ts";
import type { Pin } from "../../catalog/pin.ts";
import type { Context } from "../../playback/handle.ts";
import type { ContentOptions } from "../types.ts";

/** Is told how a load went. */
export interface Waiter<Content> {
  /** False when its ticket no longer matches. */
  loaded(entry: ContentEntry<Content>): boolean;
  failed?(error: Error): void;
}

/** One call of the loader. */
interface Attempt {
  readonly abort: AbortController;
  readonly givesUpAt: number;
  /** Tickets that were revoked while it ran. */
  revoked: number;
  result?: Promise<unknown>;
}

/** One pin's content, or the wait for it. */
export class ContentEntry<Content> {
  pin: Pin;
  /** Boxed, since content may be any value. */
  resident: { readonly content: Content; readonly bytes: number } | undefined;
  /** The leases on it. */
  users = 0;
  readonly waiters = new Set<Waiter<Content>>();
  attempt: Attempt | undefined;
  failures = 0;
  lastFailure = "";
  retryAt = 0;
  /** A list of just itself, which all playbacks of a plain clip share. */
  readonly alone: readonly ContentEntry<Content>[] = [this];

  constructor(pin: Pin) {
    this.pin = pin;
  }
}

const DEFAULT_BYTES = 64 * 1024;
const FIRST_RETRY = 0.5;
const LONGEST_RETRY = 15;

/** By name and version, so that content outlives a restart of the authority. */
export function pinKey({ info }: Pin): string {
  return `${info.name.length}:${info.name}${info.version}`;
}

/** The one place that loads content: once for all who wait, again after a failure, and kept within a budget. */
export class ContentCoordinator<Content> {
  readonly entries = new Map<string, ContentEntry<Content>>();
  bytes = 0;
  staleDrops = 0;
  readonly #awaited = new Set<ContentEntry<Content>>();
  readonly #unstarted = new Set<ContentEntry<Content>>();
  /** Least recently used first. */
  readonly #unused = new Set<ContentEntry<Content>>();
  readonly #context: Context;
  readonly #options: ContentOptions<Content> & { contentBudget: number; loadTimeout: number };

  constructor(context: Context, options: ContentOptions<Content> & { contentBudget: number; loadTimeout: number }) {
    this.#context = context;
    this.#options = options;
  }

  /** The entry stays until it is released as often. */
  acquire(pin: Pin): ContentEntry<Content> {
    const key = pinKey(pin);
    const entry = this.entries.get(key) ?? new ContentEntry<Content>(pin);
    this.entries.set(key, entry);
    this.#unused.delete(entry);
    entry.pin = pin;
    entry.users++;
    if (!entry.resident && !this.#awaited.has(entry)) {
      this.#awaited.add(entry);
      // Not at once: a loader may give commands, and the caller is in the middle of a change.
      if (this.#unstarted.size === 0) queueMicrotask(() => this.#startLoads());
      this.#unstarted.add(entry);
    }
    return entry;
  }

  release(entry: ContentEntry<Content>): void {
    if (--entry.users === 0 && entry.resident) this.#unused.add(entry);
  }

  revoke(entry: ContentEntry<Content>, waiter: Waiter<Content>): void {
    if (entry.waiters.delete(waiter) && entry.attempt) entry.attempt.revoked++;
  }

  /** Loads are given up here and not on release, so that a play which follows a stop at once keeps the download. */
  update(now: number, budget = this.#options.contentBudget): void {
    for (const entry of this.#awaited) {
      const { attempt } = entry;
      if (entry.users === 0) {
        this.#forget(entry);
        entry.attempt = undefined;
        attempt?.abort.abort();
      } else if (attempt && now >= attempt.givesUpAt) {
        this.#failed(entry, new Error("the download stalled"));
        attempt.abort.abort();
      } else if (!attempt && now >= entry.retryAt) {
        this.#load(entry);
      }
    }
    if (this.bytes <= budget) return;
    for (const entry of this.#unused) {
      if (this.bytes <= budget || !entry.resident) break;
      this.bytes -= entry.resident.bytes;
      this.#forget(entry);
      this.#unload(entry.resident.content);
      entry.resident = undefined;
    }
  }

  /** Fails whoever still waits, aborts every load and unloads all that is unused. */
  dispose(error: Error): void {
    for (const entry of this.#awaited) {
      for (const waiter of entry.waiters) waiter.failed?.(error);
      entry.users = 0;
    }
    this.update(this.#context.clock.now(), -1);
  }

  #startLoads(): void {
    for (const entry of this.#unstarted) this.#load(entry);
  }

  #forget(entry: ContentEntry<Content>): void {
    this.entries.delete(pinKey(entry.pin));
    this.#awaited.delete(entry);
    this.#unstarted.delete(entry);
    this.#unused.delete(entry);
  }

  #load(entry: ContentEntry<Content>): void {
    const { load, loadTimeout } = this.#options;
    const givesUpAt = this.#context.clock.now() + loadTimeout * 2 ** Math.min(entry.failures, 4);
    const attempt: Attempt = { abort: new AbortController(), givesUpAt, revoked: 0 };
    entry.attempt = attempt;
    this.#unstarted.delete(entry);
    const failed = (cause: unknown) => entry.attempt === attempt && this.#failed(entry, cause);
    try {
      const result = Promise.resolve(load(entry.pin.info, attempt.abort.signal));
      attempt.result = result;
      result.then((content) => this.#loaded(entry, attempt, content), failed);
    } catch (cause) {
      Promise.resolve(cause).then(failed);
    }
  }

  #loaded(entry: ContentEntry<Content>, attempt: Attempt, content: Content): void {
    if (entry.attempt !== attempt) {
      this.staleDrops += Math.max(1, attempt.revoked);
      // A loader with a cache of its own may give the same object to a newer request.
      const newer = this.entries.get(pinKey(entry.pin));
      const unloadUnless = (wanted: unknown) => wanted === content || this.#unload(content);
      if (newer?.attempt?.result) newer.attempt.result.then(unloadUnless, unloadUnless);
      else if (!newer?.resident || newer.resident.content !== content) this.#unload(content);
      return;
    }
    entry.attempt = undefined;
    entry.resident = { content, bytes: this.#sizeOf(content) };
    this.bytes += entry.resident.bytes;
    this.staleDrops += attempt.revoked;
    this.#awaited.delete(entry);
    if (entry.users === 0) this.#unused.add(entry);
    const waiters = [...entry.waiters];
    entry.waiters.clear();
    for (const waiter of waiters) if (!waiter.loaded(entry)) this.staleDrops++;
  }

  #failed(entry: ContentEntry<Content>, cause: unknown): void {
    const { clock, events } = this.#context;
    const { name, version } = entry.pin.info;
    entry.attempt = undefined;
    entry.lastFailure = describeCause(cause);
    entry.retryAt = clock.now() + Math.min(LONGEST_RETRY, FIRST_RETRY * 2 ** entry.failures++);
    const message = `Clip ${quote(name)} version ${quote(version)} could not be loaded: ${entry.lastFailure}`;
    const error = new PlayheadError("content-failed", message, { cause });
    if (entry.users > 0) events.report(error);
    for (const waiter of [...entry.waiters]) waiter.failed?.(error);
  }

  #sizeOf(content: Content): number {
    try {
      const { sizeOf } = this.#options;
      const bytes = sizeOf ? sizeOf(content) : (content as { byteLength?: number } | undefined)?.byteLength;
      if (typeof bytes === "number" && bytes >= 0 && bytes < Infinity) return bytes;
    } catch (cause) {
      this.#context.events.reportThrow("loader-failed", "sizeOf", cause);
    }
    return DEFAULT_BYTES;
  }

  #unload(content: Content): void {
    try {
      const { unload } = this.#options;
      if (unload) unload(content);
      else (content as { dispose?: () => void } | undefined)?.dispose?.();
    } catch (cause) {
      this.#context.events.reportThrow("loader-failed", "unload", cause);
    }
  }
}
