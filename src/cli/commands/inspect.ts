import type { Command } from "commander";
import type { ClipInfo, Marker } from "../../catalog/types.ts";
import type { ModelData } from "../../files/model.ts";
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

const FITS = {
  keyed: "plays as keyed",
  converted: "is converted from other units or axes",
  retargeted: "is retargeted",
  incompatible: "does not fit",
};

export function addInspect(program: Command): void {
  addModelInput(program.command("inspect"))
    .description("list a model's clips, durations, versions, markers, travel, controls, joints, roles and warnings")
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
  const model = await readModelInput(files, flags);
  const { clips, catalog, skeleton, warnings } = model;
  const { humanoid, body, noBody, fits } = await readRigs(model);
  const roles = new Map(Object.entries(body?.roles ?? {}).map(([role, node]) => [node, role]));
  const blendSpaces = catalog.pins.map((pin) => pin.info).filter((info) => info.points);
  const controls = catalog.pins.map((pin) => pin.info).filter((info) => info.control);
  const { describeTravel, travelOf } = await import("../clip-travel.ts");
  const travels = clips.map((clip) => travelOf(clip, model));
  const joints = listJoints(skeleton).map((joint) => ({ ...joint, role: roles.get(joint.index) ?? null }));
  if (flags.json) {
    printJson({
      clips: clips.map((clip, i) => ({
        ...clip,
        markers: clip.markers ?? [],
        fit: fits[i],
        totalTravel: travels[i] ?? null,
      })),
      blendSpaces,
      controls,
      joints,
      humanoid: humanoid ?? null,
      warnings,
    });
    return;
  }
  printLine(count(clips.length, "clip"));
  const detailsOf = ({ markers = [] }: ClipInfo, i: number) => [
    ...(files.length > 1 ? [FITS[fits[i]]] : []),
    ...markers.map(describeMarker),
    ...(travels[i] ? [describeTravel(travels[i])] : []),
  ];
  printTable(clips.flatMap((clip, i) => rowsOf(clip, seconds(clip.duration), detailsOf(clip, i))));
  if (blendSpaces.length > 0) {
    printHeading(count(blendSpaces.length, "blend space"));
    const places = ({ points }: ClipInfo) => points?.map(({ clip, at }) => `${clip} at [${at.join(", ")}]`);
    printTable(blendSpaces.flatMap((space) => rowsOf(space, `${space.points?.[0].at.length}D`, places(space))));
  }
  if (controls.length > 0) {
    printHeading(count(controls.length, "control"));
    printTable(
      controls.flatMap((info) =>
        Object.entries(info.control ?? {}).flatMap(([kind, settings]) =>
          rowsOf(info, kind, [JSON.stringify(settings)]),
        ),
      ),
    );
  }
  printHeading(`${count(joints.length, "joint")} (every node of the model)`);
  for (const { index, name, depth, morphTargets, role } of joints) {
    const morphs = morphTargets > 0 ? ` (${count(morphTargets, "morph target")})` : "";
    printLine(
      `${"  ".repeat(1 + Math.min(depth, DEEPEST_INDENT))}${name || `(node ${index})`}${role ? `  @${role}` : ""}${morphs}`,
    );
  }
  printHeading(noBody ? `No humanoid: ${noBody.reason}` : `A humanoid, with ${count(roles.size, "role")} (marked @)`);
  printHeading(count(warnings.length, "warning"));
  for (const warning of warnings) printLine(`  ${warning}`);
}

/** The first file's roles, and how each clip fits that file. */
async function readRigs({ clips, content, rests, skeleton: data }: ModelData) {
  // Loaded only now, which keeps --help quick.
  const [{ parseClipFile }, { Clip }, { skeletonOf }] = await Promise.all([
    import("../../files/clip-file.ts"),
    import("../../pose/clip.ts"),
    import("../../pose/skeleton.ts"),
  ]);
  const skeleton = skeletonOf(data);
  const fits = clips.map(({ version }): keyof typeof FITS => {
    const rest = rests.get(version);
    if (rest === data) return "keyed";
    const { kind, misfit } = new Clip({ ...parseClipFile(content.get(version) as Uint8Array), rest }).fit(skeleton);
    return misfit ? "incompatible" : kind;
  });
  return { humanoid: skeleton.humanoid, body: skeleton.body, noBody: skeleton.noBody, fits };
}

function printHeading(text: string): void {
  printLine();
  printLine(text);
}

function rowsOf(
  { name, version, defaults, clientMay, sync }: ClipInfo,
  size: string,
  details: string[] = [],
): string[][] {
  const [first = "", ...rest] = [
    ...details,
    ...(sync ? [`sync ${sync}`] : []),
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
