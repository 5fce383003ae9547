// What the commands that read a model share.
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import type { ModelData } from "../files/model.ts";
import { parseBytes } from "./arguments.ts";
import { withProgress } from "./progress.ts";

/** The demo's character, for when no model is given. */
export const HUMANOID = fileURLToPath(new URL("../demo/humanoid.glb", import.meta.url));

export interface ModelFlags {
  markers?: string;
  prefix?: string;
  bufferFolder?: string;
  maxBytes?: number;
  json?: boolean;
}

export function addModelInput(command: Command): Command {
  return command
    .argument(
      "<model...>",
      "a .glb, .gltf, .vrm or .vrma, by path or URL; several make one catalog, with the first one's skeleton",
    )
    .option("-m, --markers <file>", "a JSON file of markers, clip defaults, root motion, blend spaces and controls")
    .option("--prefix <text>", "put before each name in the catalog, so that several models can share a room")
    .option("--buffer-folder <dir>", "another folder that a .gltf's buffers may be in")
    .option("--max-bytes <bytes>", "the largest model to read (default: 512 MiB)", parseBytes)
    .option("--json", "print the result as JSON");
}

export async function readModelInput(
  files: readonly string[],
  { markers, prefix, bufferFolder, maxBytes }: ModelFlags,
  onBuffer?: (url: URL) => void,
): Promise<ModelData> {
  // Loaded only now, which keeps --help quick.
  const { readModel } = await import("../gltf/read-model.ts");
  const options = { markers, prefix, bufferFolder, maxBytes };
  return withProgress((onProgress) => readModel(files, options, { onBuffer, onProgress }));
}
