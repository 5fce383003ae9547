import { Authority, Catalog, type ClipInfo } from "playhead";
import { CROSSFADE, POLICIES } from "../rules.ts";
import type { Cast } from "./cast.ts";
import type { Library } from "./library.ts";
import type { Room } from "./room.ts";

/** Long enough for a download to end in the middle of it. */
const SLOW_CLIP_SECONDS = 2.4;

/** Each visitor owns a host for each policy and one for mesh swaps. All share the two dancers. */
export function lifecycleRoom(library: Library, { clips }: Cast): Room {
  const looped = (name: string, source: ClipInfo, duration = source.duration || 1) =>
    library.derive(source, { name, duration, defaults: { loop: true } });
  const first = looped("dance", clips.dance);
  // Versions that are easy to tell from the first: other clips' keys, or at least another pace.
  const others = [library.clips.find(({ name }) => name === "dance-kick"), clips.run, clips.walk];
  const revisions = [...new Set(others)].flatMap((clip) => (clip && clip !== clips.dance ? looped("dance", clip) : []));
  revisions.push(looped("dance", clips.dance, first.duration / 2));

  const slow = library.derive(clips.wave, { name: "wave", duration: SLOW_CLIP_SECONDS });
  const catalog = new Catalog([looped("idle", clips.idle), looped("run", clips.run), first, slow]);
  const authority = new Authority({ catalog });
  authority.spawn("veteran", { group: "dancers" }).play("dance");
  const newcomer = authority.spawn("newcomer", { group: "dancers" });
  newcomer.play("idle");
  let published = 0;

  return {
    authority,
    connected(peer) {
      // The other replicas have no mesh for the dancers, and would count them as pending for ever.
      if (!/\/(policies|swap)$/.test(peer.client)) peer.watch(["dancers"]);
    },
    join({ id }) {
      // In groups that nobody watches, so that only their owners are sent them.
      for (const policy of POLICIES) {
        authority.spawn(`${id}/${policy}`, { owner: `${id}/policies`, group: id }).play("idle");
      }
      authority.spawn(`${id}/swap`, { owner: `${id}/swap`, group: id }).play("idle");
    },
    leave({ id }) {
      for (const name of [...POLICIES, "swap"]) authority.host(`${id}/${name}`)?.destroy();
    },
    hear(visitor, message) {
      if (message.type !== "publish") return;
      const revision = revisions[published++ % revisions.length];
      catalog.publish(revision);
      newcomer.play("dance", { fadeIn: CROSSFADE });
      visitor.send({ type: "published", version: revision.version });
    },
  };
}
