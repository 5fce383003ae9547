import { Authority } from "../authority/authority.ts";
import type { Replica } from "../replica/replica.ts";

/**
 * The sizes of an authority's or a replica's internal collections, by name, for tests that look for leaks.
 * The names describe today's internals, and are no part of the stable API.
 */
export function census<Content>(side: Authority | Replica<Content>): Record<string, number> {
  return side instanceof Authority ? ofAuthority(side) : ofReplica(side);
}

function total<T>(items: Iterable<T>, sizeOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += sizeOf(item);
  return sum;
}

function ofAuthority({ room }: Authority): Record<string, number> {
  const { interest, clients } = room;
  const now = room.clock.now();
  const hosts = [...room.hosts.values()];
  const deliveries = [...interest.viewers.values()];
  const streams = [...clients.all.values()].flatMap((client) => client.streams);
  return {
    hosts: hosts.length,
    records: total(hosts, (host) => host.records.length),
    past: total(hosts, (host) => host.pastSize()),
    due: room.due.size,
    changedHosts: room.changedHosts.size,
    groups: interest.hostsByGroup.size + interest.hostsByOwner.size + interest.viewersByGroup.size,
    clients: clients.all.size,
    peers: clients.peers.size,
    awakePeers: room.awakePeers.size,
    owed: total(deliveries, ({ owedHosts, owedPins, joining }) => owedHosts.size + owedPins.size + joining.size),
    workOverdraft: total(clients.all.values(), ({ budget }) => Math.max(0, -budget.available("work", now) / 1000)),
    departures: total(deliveries, ({ departures }) => departures.unacknowledged.size + departures.withheld.size),
    endedHosts: room.endedHosts.size,
    packetsInFlight: total(deliveries, ({ sent }) => sent.list.length),
    earlyRequests: total(streams, ({ held }) => held.size),
    earlyKiB: Math.ceil(total(streams, ({ heldBytes }) => heldBytes) / 1024),
    answers: total(streams, ({ answers }) => answers.all.size),
    recentPlays: total(streams, ({ plays }) => plays.size),
    waitingClaims: total(room.waitingClaims.values(), (claims) => claims.length),
    events: room.events.size,
  };
}

function ofReplica<Content>({ state, connection }: Replica<Content>): Record<string, number> {
  const { presentation, local } = state;
  const hosts = [...state.hosts.active.values()];
  const entries = [...presentation.content.entries.values()];
  const mirror = connection?.mirror;
  return {
    hosts: hosts.length + local.hosts.size,
    records:
      total(hosts, ({ predicted }) => predicted.records.length) +
      total(local.hosts.values(), (host) => host.records.length),
    due: local.due.size + state.hosts.withNews.size,
    presentedHosts: presentation.hosts.size,
    presentedPlaybacks: total(presentation.hosts, (host) => host.playbacks.length),
    delayedChanges: total(hosts, ({ feed }) => feed.held?.size ?? 0),
    loads: total(entries, (entry) => Number(!entry.resident)),
    tickets: total(entries, (entry) => entry.waiters.size),
    contentUsers: total(entries, (entry) => entry.users),
    residentContent: total(entries, (entry) => Number(entry.resident !== undefined)),
    requests: total(hosts, ({ predictor }) => predictor?.pending.length ?? 0),
    awaitingCatalog: state.awaitingCatalog.size,
    mirroredHosts: mirror?.hosts.size ?? 0,
    hostTombstones: mirror?.tombstones.size ?? 0,
    heldDeltas: total(mirror?.held.values() ?? [], (held) => held.length),
    events: state.events.size,
  };
}
