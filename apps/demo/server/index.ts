import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { PlayheadError } from "playhead";
import { serve } from "playhead/ws-server";
import { quote } from "../../../src/base/errors.ts";
import type { Demo, DemoOptions } from "../../../src/cli/commands/serve.ts";
import type { ModelData } from "../../../src/files/model.ts";
import { readModel } from "../../../src/gltf/read-model.ts";
import { type Skeleton, skeletonOf } from "../../../src/pose/skeleton.ts";
import { listen } from "../../../src/transports/ws-server/listen.ts";
import type { RoomName, Setup } from "../messages.ts";
import { arenaRoom } from "./arena-room.ts";
import { type Cast, castModel, DEATH } from "./cast.ts";
import { Library } from "./library.ts";
import { lifecycleRoom } from "./lifecycle-room.ts";
import type { Room } from "./room.ts";
import { openSideChannel } from "./side-channel.ts";
import { site } from "./site.ts";
import { loops, syncRoom } from "./sync-room.ts";

const TICK_MS = 1000 / 30;
/** This module is built to stand beside the pages. */
const FOLDER = new URL(/* @vite-ignore */ ".", import.meta.url);

/** Serves the pages and their rooms on one port. */
export async function startDemo(options: DemoOptions): Promise<Demo & { rooms: Record<RoomName, Room> }> {
  const { host, port, report } = options;
  const isOwn = options.models.length > 0;
  const { models, model } = await openModel(options.models);
  const skeleton = skeletonOf(model.skeleton);
  const library = new Library(model);
  const cast = castModel(library.clips, model.skeleton);
  const rooms = {
    sync: syncRoom(library, cast),
    lifecycle: lifecycleRoom(library, cast),
    arena: arenaRoom(library, cast),
  };
  const http = createServer(await site(FOLDER, models, library, describe(models, isOwn, library, cast, skeleton)));
  await listen(http, host, port);
  const closers = await Promise.all(Object.entries(rooms).map(([name, room]) => open(http, name, room, report)));

  const bound = http.address() as AddressInfo;
  const address = ["::", "0.0.0.0"].includes(bound.address) ? "127.0.0.1" : bound.address;
  return {
    url: `http://${address.includes(":") ? `[${address}]` : address}:${bound.port}/`,
    warnings: model.warnings,
    rooms,
    async close() {
      await Promise.all(closers.map((close) => close()));
      await new Promise((closed) => http.close(closed).closeAllConnections());
    },
  };
}

/** A humanoid with no clips gets those of the demo's own character. */
async function openModel(given: string[]): Promise<{ models: string[]; model: ModelData }> {
  const demoModel = fileURLToPath(new URL("humanoid.glb", FOLDER));
  const models = given.length > 0 ? given : [demoModel];
  const model = await readModel(models);
  if (model.clips.length > 0) return { models, model };
  const { noBody } = skeletonOf(model.skeleton);
  if (!noBody) return openModel([...models, demoModel]);
  throw new PlayheadError(
    "bad-model",
    `${quote(basename(models[0]))} has no animation to show, and cannot play the demo's, as ${noBody.reason}. ` +
      "Export it with its clips, or name their files after it.",
  );
}

function describe(models: string[], isOwn: boolean, library: Library, cast: Cast, skeleton: Skeleton): Setup {
  const roles = Object.entries(cast.clips).map(([role, clip]) => [role, clip.name]);
  return {
    ...(isOwn ? { ownModel: basename(models[0]) } : { otherLook: "/humanoid-armour.glb" }),
    files: models.map((_, i) => `/model/${i}`),
    humanoid: skeleton.humanoid,
    turn: cast.turn,
    headHeight: cast.headHeight,
    clips: library.clips.map(({ name }) => ({ name, loop: loops(name) })),
    cast: Object.fromEntries(roles),
    strafes: cast.strafes,
    dies: DEATH.test(cast.clips.die.name),
  };
}

/** Returns the function that closes the room. */
async function open(http: Server, name: string, room: Room, report: DemoOptions["report"]) {
  const side = openSideChannel(http, `/${name}/game`, room, report);
  const server = await serve(room.authority, {
    server: http,
    path: `/${name}/playhead`,
    tickRate: 0,
    maxConnections: 512,
    identify(request, anonymousId) {
      const query = new URLSearchParams(request.url?.split("?")[1]);
      if (!query.has("token")) return anonymousId;
      const visitor = side.visitors.get(query.get("token") as string);
      return visitor ? `${visitor.id}/${query.get("as")}` : { deny: "this page has left the room" };
    },
    onJoin: (peer) => room.connected?.(peer),
    onError: report,
  });
  const ticker = setInterval(() => {
    room.authority.update();
    room.tick?.();
  }, TICK_MS);
  return () => {
    clearInterval(ticker);
    side.close();
    return server.close();
  };
}
