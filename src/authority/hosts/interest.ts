import { assert } from "../../base/assert.ts";

/** What decides who sees a host. */
interface Placed {
  owner: string | undefined;
  group: string | undefined;
  /** 0 until its first tick, when it is new to all who see it. */
  readonly revision: number;
}

/** One client's connection, which is told when a host enters or leaves its view. */
export interface Viewer<Host> {
  readonly client: string;
  /** The groups that it watches. Change them through `Interest.watch` only. */
  groups: ReadonlySet<string>;
  /** The host has come into view, and what it has done so far is no news. */
  join(host: Host): void;
  /** The host must be sent afresh, or else word that it is gone. */
  owe(host: Host): void;
}

/** A client sees the hosts with no group, those of the groups that it watches, and those that it owns. */
export function sees(viewer: Pick<Viewer<unknown>, "client" | "groups">, { group, owner }: Placed): boolean {
  return group === undefined || owner === viewer.client || viewer.groups.has(group);
}

/** A map of sets that keeps no empty set. */
class SetsByKey<Key, Item> extends Map<Key, Set<Item>> {
  put(key: Key, item: Item): void {
    this.set(key, (this.get(key) ?? new Set<Item>()).add(item));
  }

  drop(key: Key, item: Item): void {
    const items = this.get(key);
    if (items?.delete(item) && items.size === 0) this.delete(key);
  }

  of(key: Key): Iterable<Item> {
    return this.get(key) ?? [];
  }
}

/** Indexes who sees what, so that a change costs as much as it has viewers. The group `undefined` is seen by all. */
export class Interest<Host extends Placed, V extends Viewer<Host> = Viewer<Host>> {
  readonly hostsByGroup = new SetsByKey<string | undefined, Host>();
  readonly hostsByOwner = new SetsByKey<string, Host>();
  readonly viewersByGroup = new SetsByKey<string | undefined, V>();
  /** By client id. */
  readonly viewers = new Map<string, V>();
  /** Hosts destroyed since the last tick, whose end has yet to be sent to their group. */
  readonly #endedByGroup = new SetsByKey<string | undefined, Host>();

  add(host: Host): void {
    this.hostsByGroup.put(host.group, host);
    if (host.owner !== undefined) this.hostsByOwner.put(host.owner, host);
  }

  destroyed(host: Host): void {
    this.#remove(host);
    this.#endedByGroup.put(host.group, host);
  }

  /** The end of every destroyed host has been handed to its viewers. */
  published(): void {
    this.#endedByGroup.clear();
  }

  /** Gives the host another owner or group, and tells the viewers for whom that changes something. */
  move(host: Host, owner: string | undefined, group: string | undefined): void {
    const owners = owner === host.owner ? [] : [this.ownerOf(host), this.viewers.get(owner ?? "")];
    const watchers =
      group === host.group ? [] : [...this.viewersByGroup.of(host.group), ...this.viewersByGroup.of(group)];
    const affected = [...new Set([...owners, ...watchers])].filter((viewer) => viewer !== undefined);
    const saw = affected.map((viewer) => sees(viewer, host));
    this.#remove(host);
    host.owner = owner;
    host.group = group;
    this.add(host);
    if (host.revision === 0) return;
    affected.forEach((viewer, i) => {
      if (sees(viewer, host) && !saw[i]) viewer.join(host);
      else if (sees(viewer, host) !== saw[i] || owners.includes(viewer)) viewer.owe(host);
    });
  }

  /** For a new host that has a past, as a clone has. */
  comesIntoView(host: Host): void {
    for (const viewer of [...this.viewersByGroup.of(host.group), this.ownerOf(host)]) viewer?.join(host);
  }

  /** Undefined when the host has no owner, or its owner is not connected. */
  ownerOf(host: Host): V | undefined {
    return host.owner === undefined ? undefined : this.viewers.get(host.owner);
  }

  /** Returns the hosts that the viewer sees, its own first. */
  addViewer(viewer: V): Host[] {
    assert(!this.viewers.has(viewer.client), "a client has one viewer at most");
    const hosts = [...this.hostsByOwner.of(viewer.client)];
    this.viewers.set(viewer.client, viewer);
    for (const group of [undefined, ...viewer.groups]) {
      this.viewersByGroup.put(group, viewer);
      for (const host of this.hostsByGroup.of(group)) if (host.owner !== viewer.client) hosts.push(host);
    }
    return hosts;
  }

  removeViewer(viewer: V): void {
    this.viewers.delete(viewer.client);
    for (const group of [undefined, ...viewer.groups]) this.viewersByGroup.drop(group, viewer);
  }

  /** Costs as much as the groups that are added or dropped are large. */
  watch(viewer: V, groups: ReadonlySet<string>): void {
    const before = viewer.groups;
    viewer.groups = groups;
    for (const group of new Set([...before, ...groups])) {
      if (before.has(group) === groups.has(group)) continue;
      if (groups.has(group)) this.#startWatching(viewer, group);
      else this.#stopWatching(viewer, group);
    }
  }

  #startWatching(viewer: V, group: string): void {
    this.viewersByGroup.put(group, viewer);
    for (const host of this.hostsByGroup.of(group)) if (host.owner !== viewer.client) viewer.join(host);
  }

  #stopWatching(viewer: V, group: string): void {
    this.viewersByGroup.drop(group, viewer);
    for (const host of this.hostsByGroup.of(group)) if (host.owner !== viewer.client) viewer.owe(host);
    // The next tick tells the group of these, but this viewer will have left it by then.
    for (const host of this.#endedByGroup.of(group)) viewer.owe(host);
  }

  #remove(host: Host): void {
    this.hostsByGroup.drop(host.group, host);
    if (host.owner !== undefined) this.hostsByOwner.drop(host.owner, host);
  }
}
