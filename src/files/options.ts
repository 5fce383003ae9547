import { badArgument } from "../base/checks.ts";
import type { Limits } from "../base/limits.ts";
import type { Humanoid } from "../pose/rig/roles.ts";
import type { FileSource } from "./source.ts";

/** One model file. With `name`, its only clip (or its "mixamo.com" clip) gets that name. */
export type ModelSource = FileSource | { source: FileSource; name: string };

/** What every function that reads a model or a baked folder takes. */
export interface LoadOptions {
  /** Bounds each file that is read, and the animation data that it unpacks to. Default 512 MiB. */
  maxBytes?: number;
  /** A download that brings nothing for this many seconds fails. Default 20. */
  stallTimeout?: number;
  /** For the catalog. Give the values that the authority has. */
  limits?: Partial<Limits>;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The options of `loadModel`. */
export interface ModelOptions extends LoadOptions {
  /** A markers file: markers, windows, clip defaults and blend spaces. */
  markers?: FileSource;
  /** A folder that a .gltf's buffers may be in, besides the model's own. For a model given as bytes, where they are. */
  bufferFolder?: string | URL;
  /**
   * The first file's joints by role, where they are not found or are found wrongly; false for no humanoid. It takes
   * the place of the markers file's field of that name.
   */
  humanoid?: Humanoid | false;
  /** Put before the name of each clip, blend space and control. The markers file uses the names without it. */
  prefix?: string;
}

export const LOAD_OPTIONS = ["maxBytes", "stallTimeout", "limits", "signal"];

export function checkPrefix(prefix: unknown = ""): string {
  if (typeof prefix !== "string") throw badArgument("prefix", "a string", prefix);
  return prefix;
}
