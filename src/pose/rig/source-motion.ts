import type { Channel } from "../channel.ts";
import { sample, sampleTime } from "../typed/sample.ts";
import type { Body } from "./body.ts";
import { invert } from "./math.ts";
import { MODEL, type Placement, place } from "./placement.ts";

/** A channel, and the node that it moves. */
export interface Link {
  readonly channel: Channel;
  readonly node: number;
}

/** The joints with a role, and all nodes above them, in order. */
export function bodyNodes({ tree, roles }: Body, ...others: (number | undefined)[]): number[] {
  const inBody = new Set([...Object.values(roles), ...others]);
  for (const node of inBody) if (node !== undefined && node >= 0) inBody.add(tree.parents[node]);
  return tree.order.filter((node) => inBody.has(node));
}

/** Plays a clip on its own rig, turned to face +Z. Gives a function from a time to the placements of `nodes`, by node. */
export function sourceMotion(body: Body, nodes: readonly number[], links: readonly Link[]) {
  const { tree } = body;
  const model = { ...MODEL, rotation: invert(body.facing) };
  const locals = new Map(
    nodes.map((node) => {
      const { translation, rotation, scale } = tree.nodes[node];
      return [node, { node, translation: [...translation], rotation: [...rotation], scale: [...scale] }];
    }),
  );
  const outputs = links.map(({ channel, node }) => {
    const values = locals.get(node)?.[channel.path as "translation" | "rotation" | "scale"] ?? [];
    values.splice(0, channel.width, ...channel.first);
    return { channel, values };
  });
  const moving = outputs.filter(({ channel }) => channel.times.length > 1);
  const value = new Float64Array(4);

  return (time: number): Placement[] => {
    sampleTime[0] = time;
    for (const { channel, values } of moving) {
      sample(channel, value);
      for (let i = 0; i < channel.width; i++) values[i] = value[i];
    }
    const placements: Placement[] = new Array(tree.nodes.length);
    for (const { node, translation, rotation, scale } of locals.values()) {
      const parent = tree.parents[node];
      placements[node] = place(parent < 0 ? model : placements[parent], translation, rotation, scale);
    }
    return placements;
  };
}
