import { basename } from "node:path";
import { fetchClipFile } from "../../baked/fetch-files.ts";
import { catalogUrl } from "../../baked/folder.ts";
import { loadCatalog } from "../../baked/load-catalog.ts";
import { PlayheadError } from "../../base/errors.ts";
import type { ClipInfo } from "../../catalog/types.ts";
import { describeForeign, IS_RECORDING } from "../../files/foreign.ts";
import { resolveReading } from "../../files/reading.ts";
import { openFile } from "../../files/source.ts";
import type { SkeletonData } from "../../pose/data.ts";
import { openRecording, type Recording } from "../../recording/index.ts";
import { HUMANOID, readModelInput } from "../model-input.ts";
import { someNames } from "../output.ts";
import type { Session } from "./types.ts";

/** Where the clips' content may be found. A recording holds only their pins. */
export interface Sources {
  model?: string[];
  markers?: string;
  prefix?: string;
  baked?: string;
}

export interface OpenSession {
  session: Session;
  bytes: Uint8Array;
  recording: Recording;
  /** The model file that has the mesh. */
  character: string | undefined;
  /** Undefined for a clip that no source has. */
  clipFile(name: string, version: string): Promise<{ bytes: Uint8Array; rest: SkeletonData | undefined } | undefined>;
}

/** The most that Node reads at once. */
const MOST_BYTES = 2 ** 31 - 1;
const READING = resolveReading({});

/** Reads a recording, and finds the content of its clips. */
export async function openSession(file: string, sources: Sources): Promise<OpenSession> {
  const { bytes, label } = await openFile(file, "recording", resolveReading({}, MOST_BYTES));
  const recording = openLabelled(bytes, label);
  const played = recording.catalog.pins.map(({ info }) => info).filter((clip) => !clip.points && !clip.control);
  const files = sources.model ?? [HUMANOID];
  if (!sources.model && (sources.markers ?? sources.baked) !== undefined) {
    throw new PlayheadError("bad-argument", "--markers and --baked need --model, the character to show the clips on.");
  }
  const model = await readModelInput(files, { markers: sources.markers, prefix: sources.prefix });
  const baked = sources.baked === undefined ? undefined : await loadCatalog(sources.baked);
  const isExact = ({ name, version }: ClipInfo) => model.content.has(version) || baked?.get(name, version);
  const hasCharacter = sources.model !== undefined || played.some(isExact);

  const notices: string[] = [];
  const note = (clips: ClipInfo[], text: string) => clips.length > 0 && notices.push(`${namesOf(clips)}: ${text}`);
  if (recording.truncated)
    notices.push(`The recording was cut short, and plays up to ${recording.duration.toFixed(1)} s.`);
  if (hasCharacter) {
    const inexact = played.filter((clip) => !isExact(clip));
    const advice = "For the version that was played, add its --markers file or its --baked folder.";
    note(
      inexact.filter(({ name }) => model.catalog.get(name)),
      `shown in the model's version. ${advice}`,
    );
    note(
      inexact.filter(({ name }) => !model.catalog.get(name)),
      "not in the model, so only in the timeline.",
    );
  } else {
    notices.push("Only the timelines are shown. To see the poses too, add --model and the character's file.");
  }

  return {
    session: { file: basename(file), notices, skeleton: hasCharacter ? model.skeleton : undefined },
    bytes,
    recording,
    character: hasCharacter ? files[0] : undefined,
    async clipFile(name, version) {
      // The uri is the baked folder's own. A recording may come from anyone, so none of its uris is followed.
      const inFolder = !model.content.has(version) && baked?.get(name, version);
      if (inFolder) {
        const file = await fetchClipFile(inFolder, catalogUrl(sources.baked as string), READING);
        return { bytes: file.bytes, rest: (await file.rig?.fetch(READING))?.skeleton };
      }
      const shown = model.content.has(version) ? version : (model.catalog.get(name)?.version ?? "");
      const content = model.content.get(shown);
      return content && { bytes: content, rest: model.rests.get(shown) };
    },
  };
}

function openLabelled(bytes: Uint8Array, label: string): Recording {
  try {
    return openRecording(bytes);
  } catch (cause) {
    if (!(cause instanceof PlayheadError)) throw cause;
    const foreign = describeForeign(bytes);
    const message = foreign && foreign !== IS_RECORDING ? `${label} ${foreign}` : `${label}: ${cause.message}`;
    throw new PlayheadError(cause.code, message, { cause });
  }
}

function namesOf(clips: readonly ClipInfo[]): string {
  return someNames([...new Set(clips.map(({ name }) => name))]);
}
