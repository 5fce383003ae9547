import { PlayheadError, quote } from "../../base/errors.ts";
import { valueAt } from "../../pose/channel.ts";
import { Clip } from "../../pose/clip.ts";
import { AT_START, type ChannelData } from "../../pose/data.ts";
import { skeletonOf } from "../../pose/skeleton.ts";
import { portableKeys, type RiggedClip } from "./keys.ts";

/** For each channel of `clip`, one key: its value in `source` at `time`, or at rest where `source` leaves it alone. */
export function referencePose(clip: RiggedClip, source: RiggedClip, time: number): ChannelData[] {
  const skeleton = skeletonOf(clip.rest);
  const { tree } = skeleton;
  const fit = new Clip(source).fit(skeleton);
  if (fit.misfit) {
    const problem = `the reference ${quote(source.name)} does not fit the rig of ${quote(clip.name)}. ${fit.misfit}`;
    throw new PlayheadError("incompatible", problem);
  }
  const posed = new Map<string, number[]>();
  const valuesOf = (node: number, path: ChannelData["path"]) => {
    const values = posed.get(`${node} ${path}`) ?? [...tree.nodes[node][path]];
    posed.set(`${node} ${path}`, values);
    return values;
  };
  for (const { channel, node } of fit.links()) {
    const values = valuesOf(node, channel.path);
    for (const [i, value] of valueAt(channel, time).entries()) values[(channel.morph ?? 0) + i] = value;
  }
  return clip.channels.map((channel) => {
    const { path, morph } = channel;
    const values = valuesOf(tree.index.matches(channel.node, 0)[channel.occurrence], path);
    const key = portableKeys(morph === undefined ? values : [values[morph]]);
    return { ...channel, interpolation: "LINEAR", times: AT_START, values: key };
  });
}
