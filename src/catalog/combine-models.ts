import { badArgument, checkArray, checkFunction } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import { Catalog } from "./catalog.ts";
import type { ClipInfo } from "./types.ts";

/** The part of a model that a room needs. */
export interface ModelClips<Content> {
  /** For `new Authority({ catalog })`. */
  catalog: Catalog;
  /** For `new Replica({ load })`. */
  load(clip: ClipInfo, signal?: AbortSignal): Promise<Content>;
}

/**
 * One catalog and one loader for several models, as they are now. A name that two of them use is refused: load each
 * with a `prefix`.
 *
 * @example
 * const knight = await loadModel("knight.glb", { prefix: "knight/" });
 * const wolf = await loadModel("wolf.glb", { prefix: "wolf/" });
 * const { catalog, load } = combineModels([knight, wolf]);
 */
export function combineModels<Content>(models: readonly ModelClips<Content>[]): ModelClips<Content> {
  if (checkArray(models, "combineModels: models").length === 0)
    throw badArgument("The count of models", "1 or more", 0);
  const all = [...models];
  for (const model of all) {
    if (!(model?.catalog instanceof Catalog)) throw badArgument("Each of combineModels' models", "a model", model);
    checkFunction(model.load, "A model's load");
  }
  const catalog = new Catalog([], { limits: all[0].catalog.limits });
  const modelOf = new Map<string, ModelClips<Content>>();
  for (const model of all) {
    const names = model.catalog.names();
    const taken = names.filter((name) => modelOf.has(name));
    if (taken.length > 0) {
      const shown = taken.slice(0, 20).map(quote).join(", ") + (taken.length > 20 ? " and more" : "");
      throw new PlayheadError("bad-argument", `Two models use the names ${shown}. Load each with a prefix of its own.`);
    }
    for (const { info } of model.catalog.pins) catalog.adopt(info);
    for (const name of names) {
      catalog.publish(model.catalog.resolve(name).info);
      modelOf.set(name, model);
    }
  }
  return {
    catalog,
    async load(clip, signal) {
      // Any model can load a control, which may have been published since.
      const model = modelOf.get(clip.name) ?? (clip.control && all[0]);
      if (model) return model.load(clip, signal);
      const nearest = suggestNames(clip.name, modelOf.keys());
      throw new PlayheadError("unknown-clip", `None of the models has a clip ${quote(clip.name)}.${nearest}`);
    },
  };
}
