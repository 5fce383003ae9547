import { checkArray } from "../base/checks.ts";
import { overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import type { Pin } from "../catalog/pin.ts";
import type { Waiter } from "../presenter/content/coordinator.ts";
import { ContentLease } from "../presenter/content/lease.ts";
import type { ReplicaState } from "./replica-state.ts";

export async function preload<Content>(state: ReplicaState<Content>, clips: readonly string[]): Promise<void> {
  const { limits, awaitingCatalog } = state;
  const names = checkArray(clips, "preload: clips").map((clip) => checkName(clip, "a clip's name", limits));
  // Networked plays will pin the authority's versions, so a replica that connects waits for those.
  if (!state.disposal && !state.run && (!state.ownCatalog || state.connectionsMade > 0)) {
    if (awaitingCatalog.size >= limits.hosts)
      throw overLimit("The count of calls that wait for the catalog", limits, "hosts");
    await new Promise<void>((resolve) => awaitingCatalog.add(resolve));
  }
  if (state.disposal) throw state.disposal;
  const pins = names.map((name) => state.run?.catalog.find(name) ?? (state.resolveLocal(name) as Pin));
  const leases = pins.map((pin) => new ContentLease(state.presentation.content, pin));
  try {
    await Promise.all(leases.map(loaded));
  } finally {
    for (const lease of leases) {
      lease.wait(undefined, false);
      lease.release();
    }
  }
}

function loaded<Content>(lease: ContentLease<Content>): Promise<void> {
  return new Promise((resolve, failed) => {
    if (lease.missing.length === 0) resolve();
    const waiter: Waiter<Content> = {
      failed,
      loaded(entry) {
        lease.commit(entry);
        if (lease.missing.length === 0) resolve();
        return true;
      },
    };
    lease.wait(waiter, false);
  });
}
