import { Authority } from "../../../authority/authority.ts";
import { hasItsChecksum } from "../../../authority/saves/format.ts";
import type { AuthorityOptions } from "../../../authority/types.ts";
import { describeCause, PlayheadError, quote } from "../../../base/errors.ts";
import type { Reporter } from "../../reporter.ts";
import type { SaveSettings } from "./settings.ts";
import { inTime, type Saves, type Store } from "./store.ts";

const POLL_MS = 100;

/** Makes this copy the room's holder, and restores the newest save that is whole, if there is one. */
export async function takeOver(
  store: Store,
  settings: SaveSettings,
  options: AuthorityOptions,
  reporter: Reporter,
): Promise<Authority | undefined> {
  const ask = <T>(answer: Promise<T>) =>
    inTime(answer, settings.timeout).catch((cause) => {
      // Starting empty would overwrite the world once Redis is back.
      const message = `The saves of ${quote(store.key)} cannot be read, so the room is not created`;
      throw new PlayheadError("save-unavailable", `${message}: ${describeCause(cause)}`, { cause });
    });

  // A claim that waited in the client's queue would unseat a live holder when Redis came back.
  await ask(store.ping());
  let claim = await ask(store.claim());
  const firstSeen = "heldUntil" in claim && claim.heldUntil;
  while ("heldUntil" in claim) {
    if (claim.heldUntil !== firstSeen) {
      const advice = "Join that one, or give this one another save.key.";
      throw new PlayheadError("room-in-use", `Another live room holds ${quote(store.key)}. ${advice}`);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    claim = await ask(store.claim());
  }

  const startedAt = performance.now();
  const { authority, refusals } = restoreNewest(claim.saves, options);
  // Until a save has been timed: making one is quicker than restoring it.
  store.busyFor = (performance.now() - startedAt) / 1000;
  // One that is refused though undamaged is of a later format, or is at odds with the catalog or the limits.
  const unfit = authority ? undefined : refusals.find(({ saved }) => hasItsChecksum(saved));
  if (unfit) {
    // Starting empty would cost the world for a mistake in a deployment, which another process may not share.
    await ask(store.step("release"));
    const message = `The saves of ${quote(store.key)} do not fit this server, so the room is not created.`;
    throw new PlayheadError("save-unavailable", `${message} ${unfit.cause.message}`, { cause: unfit.cause });
  }
  for (const { field, cause } of refusals) {
    await ask(store.step("setAside", field));
    const next = authority ? "The one before is used" : "The room starts empty";
    const message = `The ${field} save of ${quote(store.key)} is refused, and kept as "damaged-${field}". ${next}.`;
    reporter.report(new PlayheadError("bad-save", `${message} ${cause.message}`, { cause }), field);
  }
  return authority;
}

function restoreNewest(saves: Saves, options: AuthorityOptions) {
  const refusals: { field: string; saved: Uint8Array; cause: PlayheadError }[] = [];
  for (const [field, saved] of Object.entries(saves)) {
    if (!saved) continue;
    try {
      return { authority: Authority.restore(saved, options), refusals };
    } catch (cause) {
      if (!(cause instanceof PlayheadError) || cause.code !== "bad-save") throw cause;
      refusals.push({ field, saved, cause });
    }
  }
  return { refusals };
}
