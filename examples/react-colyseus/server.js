import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { serveRoom } from "playhead/colyseus";
import { loadModel } from "playhead/gltf";

const { catalog } = await loadModel("character.glb");

class Plaza extends Room {
  async onCreate() {
    const { authority } = await serveRoom(this, {
      catalog,
      onJoin: ({ client }) => authority.spawn(client, { owner: client }).play("idle", { loop: true }),
      onLeave: ({ client }) => authority.host(client).destroy(),
    });
  }
}

const port = Number(process.env.PORT ?? 2567);
const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("plaza", Plaza);
await server.listen(port, "127.0.0.1");
console.log(`Serving at http://127.0.0.1:${port}`);
