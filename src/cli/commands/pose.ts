import { type Command, Option } from "commander";
import { PlayheadError, quote } from "../../base/errors.ts";
import { suggestNames } from "../../base/nearest.ts";
import type { ClipInfo } from "../../catalog/types.ts";
import { parseSeconds } from "../arguments.ts";
import { addModelInput, type ModelFlags, readModelInput } from "../model-input.ts";
import { examples, printJson, printLine, printTable } from "../output.ts";

interface PoseFlags extends ModelFlags {
  clip: string;
  joint: string;
  time: number;
  at?: string;
}

/** `inspect` shows durations to the millisecond, and what it shows must be accepted. */
const ROUNDING = 0.0005;

export function addPose(program: Command): void {
  const command = program
    .command("pose")
    .description("print a joint's transform, relative to the model, in a clip at a time")
    .requiredOption("-c, --clip <name>", "the clip")
    .requiredOption("-j, --joint <name>", "the joint, by name, by role (@head) or by its index in the glTF file")
    .option("-t, --time <seconds>", "the time in the clip", parseSeconds, 0)
    .addOption(new Option("--at <marker>", "the time of this marker instead").conflicts("time"));
  addModelInput(command)
    .addHelpText(
      "after",
      examples(
        "pose knight.glb --clip Running_A --joint hand.r --time 0.25",
        "pose avatar.vrm wave.glb --clip wave --joint @leftHand --time 0.5",
        "pose knight.glb --markers knight.markers.json --clip Throw --joint hand.r --at release --json",
      ),
    )
    .action(pose);
}

async function pose(files: string[], flags: PoseFlags): Promise<void> {
  const data = await readModelInput(files, flags);
  const [{ modelFromData }, { decompose }] = await Promise.all([
    import("../../files/model.ts"),
    import("../../gltf/decompose.ts"),
  ]);
  const model = modelFromData(data);
  const clip = model.catalog.resolve(flags.clip).info;
  if (clip.points) {
    const clips = clip.points.map((point) => quote(point.clip)).join(", ");
    throw new PlayheadError("bad-argument", `${quote(clip.name)} is a blend space. Name one of its clips: ${clips}.`);
  }
  if (clip.control) throw new PlayheadError("bad-argument", `${quote(clip.name)} is a control, which has no keys.`);
  const time = timeIn(clip, flags);
  const isIndex = /^\d+$/.test(flags.joint) && !data.skeleton.nodes.some(({ name }) => name === flags.joint);
  const joint = isIndex ? Number(flags.joint) : flags.joint;
  const posed = model.pose([{ content: clip, track: "base", time, weight: 1 }]);
  const misfit = posed.check(await model.load(clip));
  if (misfit) throw new PlayheadError("incompatible", misfit);
  const matrix = [...posed.worldMatrix(joint)];
  const transform = { ...decompose(matrix), morphWeights: [...posed.morphWeights(joint)] };
  if (flags.json) {
    printJson({ clip: clip.name, version: clip.version, time, joint, ...transform, matrix });
    return;
  }
  printLine(`${flags.joint} in ${clip.name} at ${+time.toFixed(4)} s, relative to the model`);
  const show = (value: number) => (+value.toFixed(4)).toFixed(4).padStart(9);
  const parts = Object.entries(transform).filter(([, values]) => values.length > 0);
  printTable(parts.map(([label, values]) => [label, ...values.map(show)]));
}

function timeIn({ name, duration, markers = [] }: ClipInfo, { time, at }: PoseFlags): number {
  if (at !== undefined) {
    const marker = markers.find((each) => each.name === at);
    if (marker) return marker.time;
    const hint =
      suggestNames(
        at,
        markers.map((each) => each.name),
      ) || " It has none: add --markers.";
    throw new PlayheadError("bad-argument", `Clip ${quote(name)} has no marker ${quote(at)}.${hint}`);
  }
  if (time <= duration + ROUNDING) return Math.min(time, duration);
  throw new PlayheadError(
    "bad-argument",
    `--time ${time} is past the end of ${quote(name)}, at ${+duration.toFixed(4)} s.`,
  );
}
