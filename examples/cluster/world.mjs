import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Catalog } from "playhead";
import { serveRoom } from "playhead/colyseus";

const catalog = new Catalog([
  { name: "idle", version: "1", duration: 2 },
  { name: "walk", version: "1", duration: 1.1 },
  { name: "turn", version: "1", duration: 600 },
]);

/** The room's own state, which Playhead leaves alone. */
const State = schema({ pid: t.uint32(), players: t.uint16() }, "State");

export class World extends Room {
  state = new State({ pid: process.pid, players: 0 });

  async onCreate({ map }) {
    const { authority, restored } = await serveRoom(this, {
      catalog,
      save: { key: map },
      // A session id ends with its room. This one is the same in the next process, as an account's id would be.
      identify: (_client, anonymousId) => anonymousId,
      onJoin: ({ client: id }, client) => {
        client.userData = { id };
        if (!authority.host(id)) authority.spawn(id, { owner: id }).play("idle", { loop: true });
      },
      onError: (error) => console.log(`${error.code}: ${error.message}`),
    });
    this.authority = authority;
    if (!restored) authority.spawn("windmill").play("turn", { loop: true });
    console.log(`${restored ? "restored" : "created"} ${JSON.stringify(map)}`);

    // Lets a player on this machine measure how far its picture is from the authority's.
    this.onMessage("windmill", () => {
      const { id, time } = authority.host("windmill").track("base");
      return { id, time, at: Number(process.hrtime.bigint()) / 1e9 };
    });
  }

  onJoin() {
    this.state.players++;
  }

  onDrop(client) {
    this.allowReconnection(client, 20).catch(() => {});
  }

  onLeave(client) {
    this.state.players--;
    const id = client.userData?.id;
    const isBack = this.clients.some((other) => other.userData?.id === id);
    if (id && !isBack) this.authority.host(id)?.destroy();
  }
}
