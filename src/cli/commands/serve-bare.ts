import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Authority } from "../../authority/authority.ts";
import { CATALOG_FILE } from "../../baked/folder.ts";
import { loadCatalog } from "../../baked/index.ts";
import { PlayheadError } from "../../base/errors.ts";
import { serve } from "../../transports/ws-server/index.ts";
import { HUMANOID, readModelInput } from "../model-input.ts";
import type { Demo, DemoOptions } from "./serve.ts";

/** A host outlives its owner's connection by this long, so that a reconnect finds it as it was. */
const GRACE_MS = 10_000;

/** An authority with no game: each client owns one host, named by its id. */
export async function serveBare({ models, markers, host, port, report }: DemoOptions): Promise<Demo> {
  const { catalog, warnings } = await readCatalog(models.length > 0 ? models : [HUMANOID], markers);
  const authority = new Authority({ catalog, authorize: () => true });
  const farewells = new Map<string, NodeJS.Timeout>();
  const server = await serve(authority, {
    host,
    port,
    onError: report,
    onJoin({ client }) {
      clearTimeout(farewells.get(client));
      farewells.delete(client);
      if (!authority.host(client)) authority.spawn(client, { owner: client });
    },
    onLeave({ client }) {
      const remove = () => {
        farewells.delete(client);
        authority.host(client)?.destroy();
      };
      farewells.set(client, setTimeout(remove, GRACE_MS).unref());
    },
  });
  return { url: server.url, warnings, close: () => server.close() };
}

async function readCatalog(models: string[], markers: string | undefined) {
  const isBaked = basename(models[0]) === CATALOG_FILE || existsSync(join(models[0], CATALOG_FILE));
  if (!isBaked) return readModelInput(models, { markers });
  if (models.length > 1 || markers !== undefined) {
    throw new PlayheadError(
      "bad-argument",
      'A baked folder is served as it is. Give markers and files to "playhead bake".',
    );
  }
  return { catalog: await loadCatalog(models[0]), warnings: [] };
}
