import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Catalog } from "playhead";
import { serveRoom } from "playhead/colyseus";

const catalog = new Catalog([
  { name: "idle", version: "1", duration: 2 },
  { name: "walk", version: "1", duration: 1.1 },
  { name: "turn", version: "1", duration: 600 },
]);

/** How long a player who dropped, or whose room was restored, has to come back. */
const GRACE_SECONDS = Number(process.env.GRACE_SECONDS ?? 20);

/** The room's own state, which Playhead leaves alone. */
const State = schema({ pid: t.uint32(), players: t.uint16() }, "State");

export class World extends Room {
  state = new State({ pid: process.pid, players: 0 });
  /** The owners in a save who have not come back yet. */
  absent = new Set();

  async onCreate({ map }) {
    const { authority, restored } = await serveRoom(this, {
      catalog,
      save: { key: map },
      // A session id ends with its room. This one is the same in the next process, as an account's id would be.
      identify: (_client, anonymousId) => anonymousId,
      onJoin: ({ client: id }, client) => {
        client.userData = { id };
        this.absent.delete(id);
        if (!authority.host(id)) authority.spawn(id, { owner: id }).play("idle", { loop: true });
      },
      onError: (error) => console.log(`${error.code}: ${error.message}`),
    });
    this.authority = authority;
    if (restored) this.awaitOwners();
    else authority.spawn("windmill").play("turn", { loop: true });
    console.log(`${restored ? "restored" : "created"} ${JSON.stringify(map)}`);

    // Lets a player on this machine measure how far its picture is from the authority's.
    this.onMessage("windmill", () => {
      const { id, time } = authority.host("windmill").track("base");
      return { id, time, at: Number(process.hrtime.bigint()) / 1e9 };
    });
  }

  /** No `onLeave` comes for a player of the last process, so one who never returns would leave a host for ever. */
  awaitOwners() {
    for (const { owner } of this.authority.hosts()) if (owner) this.absent.add(owner);
    this.clock.setTimeout(() => {
      for (const host of this.authority.hosts()) if (this.absent.has(host.owner)) host.destroy();
      this.absent.clear();
    }, GRACE_SECONDS * 1000);
  }

  onJoin() {
    this.state.players++;
  }

  onDrop(client) {
    this.allowReconnection(client, GRACE_SECONDS).catch(() => {});
  }

  onLeave(client) {
    this.state.players--;
    const id = client.userData?.id;
    const isBack = this.clients.some((other) => other.userData?.id === id);
    if (id && !isBack) this.authority.host(id)?.destroy();
  }
}
