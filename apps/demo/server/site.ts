import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { servedModel } from "../../../src/cli/served-model.ts";
import { siteListener } from "../../../src/cli/site.ts";
import type { Setup } from "../messages.ts";
import { MAX_DOWNLOAD_DELAY } from "../rules.ts";
import type { Library } from "./library.ts";

const PAGES = ["/", "/lifecycle", "/arena", "/rigs", "/crowd"];
/** These give the pages a timer that is fine enough to measure a frame with. */
const HEADERS = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/** Serves the pages in `folder`, the baked clips, and each model as /model/N. */
export async function site(folder: URL, models: string[], library: Library, setup: Setup): Promise<RequestListener> {
  const modelFiles = await Promise.all(models.map(servedModel));
  return siteListener(folder, HEADERS, async ({ pathname, searchParams }) => {
    if (PAGES.includes(pathname)) return { file: "/index.html" };
    if (/^\/(humanoid(-armour)?\.glb|assets\/[\w.-]+)$/.test(pathname)) return { file: pathname };
    if (pathname === "/setup.json") return { json: setup };
    if (pathname.startsWith("/baked/")) {
      const delay = Math.min(Number(searchParams.get("delay")), MAX_DOWNLOAD_DELAY);
      if (delay > 0) await sleep(delay * 1000, undefined, { ref: false });
      return library.files.get(pathname.slice("/baked/".length));
    }
    const model = /^\/model\/(\d+)(?:\/(.+))?$/.exec(pathname);
    return model ? modelFiles[Number(model[1])]?.(model[2] ?? "") : undefined;
  });
}
