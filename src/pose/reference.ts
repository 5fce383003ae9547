import { nearlyEqual } from "./numbers.ts";
import type { Link } from "./rig/source-motion.ts";

const TWO_KEYS = Float32Array.of(0, 1);

/** The links of a clip, each measured as an additive layer from its value in a reference pose on the same skeleton. */
export function measuredFrom(links: readonly Link[], reference: readonly Link[]): Link[] {
  const keyOf = ({ node, channel }: Link) => `${node} ${channel.path} ${channel.morph}`;
  const values = new Map(reference.map((link) => [keyOf(link), link.channel.first]));
  return links.map((link) => {
    const { channel, node } = link;
    const first = values.get(keyOf(link));
    if (first?.length !== channel.width || nearlyEqual(first, 0, channel.first, channel.width)) return link;
    if (channel.times.length > 1) return { node, channel: { ...channel, first } };
    // An additive layer skips a channel of one key, but this one differs from the reference all the time.
    const keys = { times: TWO_KEYS, values: Float32Array.from([...channel.first, ...channel.first]) };
    return { node, channel: { ...channel, ...keys, interpolation: "LINEAR", first } };
  });
}
