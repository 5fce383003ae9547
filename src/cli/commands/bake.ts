import { join } from "node:path";
import type { Command } from "commander";
import { badArgument } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";
import { resolveReading } from "../../files/reading.ts";
import { asFolder, toUrl } from "../../files/source.ts";
import { MESH_FILE } from "../baking/own-files.ts";
import { addModelInput, type ModelFlags, readModelInput } from "../model-input.ts";
import { count, examples, printFailure, printJson, printLine, printNote } from "../output.ts";
import { withProgress } from "../progress.ts";
import { watch } from "../watch.ts";

interface BakeFlags extends ModelFlags {
  out: string;
  names?: string;
  mesh?: boolean;
  prune?: boolean;
  watch?: boolean;
}

export function addBake(program: Command): void {
  const command = program
    .command("bake")
    .description("write a catalog, one small file for each clip, and a TypeScript module of their names")
    .requiredOption("-o, --out <dir>", "the folder to write; the versions that it already has are kept")
    .option("--names <file>", "where to write the TypeScript module (default: names.ts in the folder)")
    .option("--mesh", "also write the first model without its clips, as mesh.glb in the folder, for your engine")
    .option("--prune", "delete the versions of earlier bakes; rooms that pinned them can no longer load them")
    .option("-w, --watch", "bake again whenever a model or the markers file changes");
  addModelInput(command)
    .addHelpText(
      "after",
      examples(
        "bake knight.glb --out public/knight --mesh",
        "bake knight.glb --out public/knight --markers knight.markers.json --names src/knight.ts --watch",
        "bake hero.glb clips/*.glb --out public/hero",
      ),
    )
    .action(bake);
}

async function bake(files: string[], flags: BakeFlags): Promise<void> {
  if (flags.out === "") throw badArgument("--out", "a folder", flags.out);
  if (!flags.watch) return bakeOnce(files, flags);
  const inputs = flags.markers === undefined ? files : [...files, flags.markers];
  const remote = inputs.find((input) => /^https?:/i.test(input));
  if (remote) throw badArgument("With --watch, each input", "a local file", remote);
  await watch(async (follow) => {
    inputs.forEach(follow);
    try {
      await bakeOnce(files, flags, follow);
    } catch (error) {
      if (!(error instanceof PlayheadError)) throw error;
      printFailure(error, flags.json);
    }
    printNote("Watching for changes. Ctrl+C stops.");
  });
}

async function bakeOnce(files: string[], flags: BakeFlags, onBuffer?: (url: URL) => void): Promise<void> {
  const model = await readModelInput(files, flags, onBuffer);
  if (model.clips.length === 0) {
    throw new PlayheadError("bad-model", `There is nothing to bake. ${model.warnings[0]}`);
  }
  const { writeBakedFolder } = await import("../baking/write-folder.ts");
  const { out, names = join(out, "names.ts"), prune = false } = flags;
  const meshBytes = flags.mesh ? await copyMesh(files[0], flags, onBuffer) : undefined;
  const mesh = meshBytes && join(out, MESH_FILE);
  const result = await withProgress((onProgress) =>
    writeBakedFolder(model, { out, names, mesh: meshBytes, prune, onProgress }),
  );
  const warnings = [...model.warnings, ...result.warnings];
  if (flags.json) {
    printJson({ out, names, mesh, ...result, warnings });
    return;
  }
  for (const warning of warnings) printNote(`Warning: ${warning}`);
  const { clips, added, kept, pruned, bytes } = result;
  const others = {
    "blend space": clips.filter(({ points }) => points),
    control: clips.filter(({ control }) => control),
  };
  const counts = Object.entries(others).flatMap(([noun, { length }]) => (length > 0 ? count(length, noun) : []));
  const what = new Intl.ListFormat("en-GB").format([count(model.clips.length, "clip"), ...counts]);
  const earlier = prune ? `${pruned} earlier dropped` : `${kept} earlier kept`;
  printLine(
    `Baked ${what} (${Math.ceil(bytes / 1000)} kB) into ${out}: ${count(added.length, "new version")}, ${earlier}.`,
  );
  if (meshBytes) printLine(`The model without its clips (${Math.ceil(meshBytes.length / 1000)} kB): ${mesh}`);
  printLine(`Typed names: ${names}`);
}

async function copyMesh(model: string, flags: BakeFlags, onBuffer?: (url: URL) => void): Promise<Uint8Array> {
  const { withoutClips } = await import("../baking/mesh.ts");
  const bufferFolder =
    flags.bufferFolder === undefined ? undefined : asFolder(toUrl(flags.bufferFolder, "--buffer-folder"));
  return withoutClips(model, { ...resolveReading({ maxBytes: flags.maxBytes }), bufferFolder, onBuffer });
}
