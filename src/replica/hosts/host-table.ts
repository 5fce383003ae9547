import { overLimit } from "../../base/limits.ts";
import { checkName } from "../../base/names.ts";
import type { ReplicaContext } from "../context.ts";
import { NetworkedHost } from "./networked-host.ts";

/** The handles of the authority's hosts. One that has nothing to do lives only as long as the game holds it. */
export class HostTable<Content> {
  readonly active = new Map<string, NetworkedHost<Content>>();
  /** Those with news that their playbacks do not show yet. */
  readonly withNews = new Set<NetworkedHost<Content>>();
  readonly #idle = new Map<string, WeakRef<NetworkedHost<Content>>>();
  readonly #collected = new FinalizationRegistry<string>((id) => this.#idle.get(id)?.deref() ?? this.#idle.delete(id));
  readonly #context: ReplicaContext<Content>;

  constructor(context: ReplicaContext<Content>) {
    this.#context = context;
  }

  obtain(id: string): NetworkedHost<Content> {
    const known = this.active.get(id) ?? this.#idle.get(id)?.deref();
    if (known) return known;
    const { limits } = this.#context;
    if (this.active.size >= limits.hosts) throw overLimit("The count of hosts", limits, "hosts");
    const host = new NetworkedHost(this.#context, checkName(id, "a host's id", limits));
    this.#idle.set(id, new WeakRef(host));
    this.#collected.register(host, id);
    return host;
  }

  catchUp(now: number): void {
    for (const host of this.withNews) host.catchUp(now);
  }

  frame(now: number): void {
    for (const host of this.active.values()) {
      if (host.isDue(now)) host.catchUp(now);
      else if (host.isIdle) this.active.delete(host.id);
    }
  }
}
