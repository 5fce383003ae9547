import { checkArray } from "../base/checks.ts";
import { overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import type { Pin } from "../catalog/pin.ts";
import type { Waiter } from "../presenter/content.ts";
import { Holding } from "../presenter/holding.ts";
import type { Shared } from "./shared.ts";

export async function preload<Content>(shared: Shared<Content>, clips: readonly string[]): Promise<void> {
  const { limits, awaitingCatalog } = shared;
  const names = checkArray(clips, "preload: clips").map((clip) => checkName(clip, "a clip's name", limits));
  // Networked plays will pin the authority's versions, so a replica that connects waits for those.
  if (!shared.disposal && !shared.run && (!shared.ownCatalog || shared.connectionsMade > 0)) {
    if (awaitingCatalog.size >= limits.hosts)
      throw overLimit("The count of calls that wait for the catalog", limits, "hosts");
    await new Promise<void>((resolve) => awaitingCatalog.add(resolve));
  }
  if (shared.disposal) throw shared.disposal;
  const pins = names.map((name) => shared.run?.catalog.find(name) ?? (shared.resolveLocal(name) as Pin));
  const holdings = pins.map((pin) => new Holding(shared.presenter.content, pin));
  try {
    const waits = holdings.map(loaded);
    shared.presenter.content.startLoads();
    await Promise.all(waits);
  } finally {
    for (const holding of holdings) {
      holding.wait(undefined, false);
      holding.release();
    }
  }
}

function loaded<Content>(holding: Holding<Content>): Promise<void> {
  return new Promise((resolve, failed) => {
    if (holding.missing.length === 0) resolve();
    const waiter: Waiter<Content> = {
      failed,
      loaded(entry) {
        holding.commit(entry);
        if (holding.missing.length === 0) resolve();
        return true;
      },
    };
    holding.wait(waiter, false);
  });
}
