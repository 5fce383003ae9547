import { quote } from "../base/errors.ts";
import { badModel } from "../files/refusal.ts";

/** Refuses an entry that holds keys, if it has a required extension: that changes what the keys mean. */
export type CheckExtensions = (entry: unknown) => void;

export function extensionChecker(extensionsRequired: readonly string[]): CheckExtensions {
  const unknown = new Set(extensionsRequired.filter((name) => !/^(EXT|KHR)_meshopt_compression$/.test(name)));
  // Any number of channels may share an entry, and it may have any number of extensions.
  const checked = new Set<object>();
  return (entry) => {
    const extensions = (entry as { extensions?: object } | undefined)?.extensions;
    if (!extensions || checked.has(extensions)) return;
    checked.add(extensions);
    const needed = Object.keys(extensions).find((name) => unknown.has(name));
    if (needed) throw badModel(`its keys need the extension ${quote(needed)}. Export the model without it.`);
  };
}
