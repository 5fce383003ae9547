import type { Command } from "commander";
import type { ClipInfo, Marker } from "../../catalog/types.ts";
import type { SkeletonData } from "../../pose/data.ts";
import { addModelInput, type ModelFlags, readModelInput } from "../model-input.ts";
import { count, examples, printJson, printLine, printTable } from "../output.ts";

interface Joint {
  /** In the glTF file. */
  index: number;
  name: string;
  parent: number | null;
  depth: number;
  morphTargets: number;
}

const DEEPEST_INDENT = 32;

export function addInspect(program: Command): void {
  addModelInput(program.command("inspect"))
    .description("list a model's clips, durations, versions, markers, joints and warnings")
    .addHelpText(
      "after",
      examples(
        "inspect knight.glb",
        "inspect knight.glb --markers knight.markers.json --json",
        "inspect hero.glb clips/*.glb",
      ),
    )
    .action(inspect);
}

async function inspect(files: string[], flags: ModelFlags): Promise<void> {
  const { clips, catalog, skeleton, warnings } = await readModelInput(files, flags);
  const blendSpaces = catalog.pins.map((pin) => pin.info).filter((info) => info.points);
  const joints = listJoints(skeleton);
  if (flags.json) {
    printJson({
      clips: clips.map((clip) => ({ ...clip, markers: clip.markers ?? [] })),
      blendSpaces,
      joints,
      warnings,
    });
    return;
  }
  printLine(count(clips.length, "clip"));
  printTable(clips.flatMap((clip) => rowsOf(clip, seconds(clip.duration), clip.markers?.map(describeMarker))));
  if (blendSpaces.length > 0) {
    printHeading(count(blendSpaces.length, "blend space"));
    const places = ({ points }: ClipInfo) => points?.map(({ clip, at }) => `${clip} at [${at.join(", ")}]`);
    printTable(blendSpaces.flatMap((space) => rowsOf(space, `${space.points?.[0].at.length}D`, places(space))));
  }
  printHeading(`${count(joints.length, "joint")} (every node of the model)`);
  for (const { index, name, depth, morphTargets } of joints) {
    const morphs = morphTargets > 0 ? ` (${count(morphTargets, "morph target")})` : "";
    printLine(`${"  ".repeat(1 + Math.min(depth, DEEPEST_INDENT))}${name || `(node ${index})`}${morphs}`);
  }
  printHeading(count(warnings.length, "warning"));
  for (const warning of warnings) printLine(`  ${warning}`);
}

function printHeading(text: string): void {
  printLine();
  printLine(text);
}

function rowsOf({ name, version, defaults, clientMay }: ClipInfo, size: string, details: string[] = []): string[][] {
  const [first = "", ...rest] = [
    ...details,
    ...(defaults ? [`defaults ${JSON.stringify(defaults)}`] : []),
    ...(clientMay?.length ? [`clientMay ${clientMay.join(", ")}`] : []),
  ];
  return [[name, size, version, first], ...rest.map((detail) => ["", "", "", detail])];
}

function describeMarker({ name, time, duration, kind = "cosmetic" }: Marker): string {
  const when = duration === undefined ? `at ${seconds(time)}` : `from ${seconds(time)} to ${seconds(time + duration)}`;
  return `${name} ${when} (${kind})`;
}

function seconds(time: number): string {
  return `${time.toFixed(3)} s`;
}

/** Each node before its children. */
function listJoints({ nodes, roots }: SkeletonData): Joint[] {
  const joints: Joint[] = [];
  const ahead = roots.toReversed().map((index) => ({ index, parent: null as number | null, depth: 0 }));
  for (let next = ahead.pop(); next; next = ahead.pop()) {
    const { index, parent, depth } = next;
    const { name, children, weights } = nodes[index];
    joints.push({ index, name, parent, depth, morphTargets: weights.length });
    for (const child of children.toReversed()) ahead.push({ index: child, parent: index, depth: depth + 1 });
  }
  return joints;
}
