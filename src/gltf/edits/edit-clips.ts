// What a markers file does to keys: cuts, root motion and reference poses. It is loaded only for a file that asks.
import { PlayheadError, quote } from "../../base/errors.ts";
import type { TravelKey } from "../../catalog/types.ts";
import { checkCount } from "../../files/bounds.ts";
import { findBrokenKey } from "../../files/keys.ts";
import { budget, type ReadOptions, type Spend } from "../../files/reading.ts";
import { inContext } from "../../files/refusal.ts";
import type { ChannelData, SkeletonData } from "../../pose/data.ts";
import type { ExtrasMarkers } from "../extras.ts";
import type { ClipEdit } from "../markers-edits.ts";
import type { MarkersFile } from "../markers-file.ts";
import { cutChannel, cutMarkers } from "./cut.ts";
import type { RiggedClip } from "./keys.ts";
import { withRootMotion } from "./onto-model.ts";
import { referencePose } from "./reference.ts";

/** A clip on its way into the catalog. */
export interface Draft extends RiggedClip {
  /** Of its file. */
  readonly label: string;
  readonly inExtras: ExtrasMarkers;
  readonly travel?: readonly TravelKey[];
  readonly reference?: readonly ChannelData[];
}

/** The model's clips as the file changes them, and then the clips that it makes from them. */
export function editClips(
  drafts: readonly Draft[],
  file: MarkersFile,
  model: SkeletonData,
  reading: ReadOptions,
  warnings: string[],
): Draft[] {
  const spend = budget("the work on the clips that the markers file changes", reading);
  const keyed = new Map(drafts.map((draft) => [draft.name, draft]));
  const edited = new Map(keyed);
  const eachEdit = (field: keyof ClipEdit, change: (clip: Draft, edit: ClipEdit) => Draft) => {
    for (const [name, edit] of file.edits) {
      if (edit[field] === undefined) continue;
      try {
        edited.set(name, checked(change(edited.get(name) as Draft, edit), spend));
      } catch (error) {
        throw inContext(file.where(["clips", name, field]), error, "bad-markers");
      }
    }
  };

  for (const [name, { source }] of file.edits) {
    if (source !== undefined) edited.set(name, { ...(keyed.get(source) as Draft), name });
  }
  eachEdit("source", (clip) => clip);
  let markerCount = 0;
  eachEdit("range", (clip, { range = [0, 0], duration }) => {
    const inExtras = Array.isArray(clip.inExtras) ? cutMarkers(clip.inExtras, range) : clip.inExtras;
    markerCount += inExtras?.length ?? 0;
    checkCount("markers", markerCount);
    return { ...clip, duration, inExtras, channels: clip.channels.map((channel) => cutChannel(channel, range)) };
  });
  eachEdit("rootMotion", (clip, { rootMotion = {} }) => ({
    ...clip,
    ...withRootMotion(clip, model, rootMotion, spend, warnings),
  }));
  eachEdit("reference", (clip, { reference = { clip: "", time: 0 } }) => {
    const source = checked(edited.get(reference.clip) as Draft, spend);
    return { ...clip, reference: referencePose(clip, source, reference.time) };
  });
  return [...edited.values()];
}

/** Keys that are finite may still overflow when they are multiplied. */
function checked(clip: Draft, spend: Spend): Draft {
  for (const channel of [...clip.channels, ...(clip.reference ?? [])]) {
    spend(channel.values.byteLength + channel.node.length + 64);
    const problem = findBrokenKey(channel);
    if (problem)
      throw new PlayheadError("bad-markers", `the ${channel.path} of ${quote(channel.node)} then ${problem}`);
  }
  return clip;
}
