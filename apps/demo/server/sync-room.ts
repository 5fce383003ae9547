import { Authority, Catalog, type Playback } from "playhead";
import type { ToPage } from "../messages.ts";
import { CROSSFADE } from "../rules.ts";
import { type Cast, DEATH } from "./cast.ts";
import type { Library } from "./library.ts";
import type { Room, Visitor } from "./room.ts";

export const loops = (clip: string): boolean => !DEATH.test(clip);

/** One character for all visitors. It belongs to whoever came or chose a clip last. */
export function syncRoom(library: Library, cast: Cast): Room {
  const catalog = new Catalog(
    library.clips.map(({ name, version, duration, uri }) => {
      const defaults = { loop: loops(name), hold: !loops(name), fadeIn: CROSSFADE };
      return { name, version, duration, uri, defaults };
    }),
  );
  const authority = new Authority({
    catalog,
    authorize: (request) =>
      (request.command === "play" && request.options.track === "base") || { deny: "a page only chooses the clip" },
  });
  const hero = authority.spawn("hero");
  const visitors = new Set<Visitor>();
  hero.play(cast.clips.dance.name);

  // What a game without Playhead would send.
  const call = ({ id, clip }: Playback): ToPage => ({ type: "call", id, clip: clip.name, loop: loops(clip.name) });
  authority.on("playAccepted", ({ playback }) => {
    for (const visitor of visitors) visitor.send(call(playback));
  });

  return {
    authority,
    connected({ client }) {
      if (client.endsWith("/player")) hero.setOwner(client);
    },
    join(visitor) {
      visitors.add(visitor);
      const playback = hero.track("base");
      if (playback) visitor.send(call(playback));
    },
    leave: (visitor) => void visitors.delete(visitor),
    hear(visitor, message) {
      if (message.type !== "play" || !catalog.get(message.clip)) return;
      hero.play(message.clip);
      hero.setOwner(`${visitor.id}/player`);
    },
    tick() {
      const playback = hero.track("base");
      if (!playback) return;
      const { id, time, clip } = playback;
      const truth = { id, time, at: authority.now(), duration: clip.duration, loop: loops(clip.name) };
      for (const visitor of visitors) visitor.send({ type: "truth", ...truth });
    },
  };
}
