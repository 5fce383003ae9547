import type { Delivery } from "../delivery/delivery.ts";
import type { RoomHost } from "./room-host.ts";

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

/** Who sees what: a client sees the hosts with no group, those of the groups that it watches, and those that it owns. */
export class Interest {
  readonly hostsByGroup = new SetsByKey<string | undefined, RoomHost>();
  readonly hostsByOwner = new SetsByKey<string, RoomHost>();
  readonly viewersByGroup = new SetsByKey<string | undefined, Delivery>();
  readonly viewers = new Map<string, Delivery>();

  add(host: RoomHost): void {
    this.hostsByGroup.put(host.group, host);
    if (host.owner !== undefined) this.hostsByOwner.put(host.owner, host);
  }

  remove(host: RoomHost): void {
    this.hostsByGroup.drop(host.group, host);
    if (host.owner !== undefined) this.hostsByOwner.drop(host.owner, host);
  }

  move(host: RoomHost, owner: string | undefined, group: string | undefined): void {
    const owners = owner === host.owner ? [] : [this.ownerOf(host), this.viewers.get(owner ?? "")];
    const viewers =
      group === host.group ? [] : [...this.viewersByGroup.of(host.group), ...this.viewersByGroup.of(group)];
    const affected = [...new Set([...owners, ...viewers])].filter((viewer) => viewer !== undefined);
    const saw = affected.map((viewer) => viewer.sees(host));
    this.remove(host);
    host.owner = owner;
    host.group = group;
    this.add(host);
    affected.forEach((viewer, i) => {
      // A host that was never sent is not joined: it is new to all who see it at its first tick.
      if (host.revision === 0) return;
      if (viewer.sees(host) && !saw[i]) viewer.join(host);
      else if (viewer.sees(host) !== saw[i] || owners.includes(viewer)) viewer.owe(host);
    });
  }

  comesIntoView(host: RoomHost): void {
    for (const viewer of [...this.viewersByGroup.of(host.group), this.ownerOf(host)]) viewer?.join(host);
  }

  ownerOf(host: RoomHost): Delivery | undefined {
    return host.owner === undefined ? undefined : this.viewers.get(host.owner);
  }

  /** Returns the hosts that it sees, its own first. */
  addViewer(viewer: Delivery): RoomHost[] {
    const hosts = [...this.hostsByOwner.of(viewer.client)];
    this.viewers.set(viewer.client, viewer);
    for (const group of [undefined, ...viewer.groups]) {
      this.viewersByGroup.put(group, viewer);
      for (const host of this.hostsByGroup.of(group)) if (host.owner !== viewer.client) hosts.push(host);
    }
    return hosts;
  }

  removeViewer(viewer: Delivery): void {
    this.viewers.delete(viewer.client);
    for (const group of [undefined, ...viewer.groups]) this.viewersByGroup.drop(group, viewer);
  }

  watch(viewer: Delivery, groups: ReadonlySet<string>): void {
    const before = viewer.groups;
    viewer.groups = groups;
    for (const group of new Set([...before, ...groups])) {
      if (before.has(group) === groups.has(group)) continue;
      if (groups.has(group)) this.viewersByGroup.put(group, viewer);
      else this.viewersByGroup.drop(group, viewer);
      for (const host of this.hostsByGroup.of(group)) {
        if (host.owner === viewer.client) continue;
        if (groups.has(group)) viewer.join(host);
        else viewer.owe(host);
      }
    }
    // A host that was destroyed since the last tick is in no group, and its news would pass this viewer by.
    for (const host of viewer.room.changedHosts) {
      if (host.isDestroyed && host.group !== undefined && before.has(host.group) && !groups.has(host.group))
        viewer.owe(host);
    }
  }
}
