import { quote } from "../base/errors.ts";

export interface NamedFile {
  /** The file's name without folder and extension, if it has one. */
  stem: string | undefined;
  /** The caller chose `stem`, so it names the file's only clip whatever that is called inside. */
  isChosen: boolean;
  animations: readonly { name: string }[];
}

/** Mixamo gives every clip this name, and converters add to it: "Armature|mixamo.com|Layer0". */
const MIXAMO = /(^|\|)mixamo\.com($|[|._])/;

/** A unique name for each animation of each file, in order. A name that was taken adds to `warnings`. */
export function nameClips(files: readonly NamedFile[], warnings: string[]): string[] {
  const filesWith = new Map<string, number>();
  for (const { animations } of files) {
    for (const name of new Set(animations.map((each) => each.name)))
      filesWith.set(name, (filesWith.get(name) ?? 0) + 1);
  }
  const wanted = files.flatMap(({ stem, isChosen, animations }) =>
    animations.map(({ name }, index) => {
      const saysNothing = files.length > 1 && (name === "" || (filesWith.get(name) as number) > 1);
      const takesStem = MIXAMO.test(name) || (animations.length === 1 && (isChosen || saysNothing));
      return (takesStem && stem) || name || `animation_${index}`;
    }),
  );
  const taken = new Set(wanted);
  const lastSuffix = new Map<string, number>();
  return wanted.map((name) => {
    let suffix = lastSuffix.get(name);
    if (suffix === undefined) {
      lastSuffix.set(name, 1);
      return name;
    }
    do suffix++;
    while (taken.has(`${name}_${suffix}`));
    lastSuffix.set(name, suffix);
    const given = `${name}_${suffix}`;
    taken.add(given);
    warnings.push(`Another clip is named ${quote(name)}, so this one is ${quote(given)}.`);
    return given;
  });
}
