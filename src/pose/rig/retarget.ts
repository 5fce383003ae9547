import { type Channel, prepareChannel } from "../channel.ts";
import type { Body } from "./body.ts";
import { Follower } from "./follower.ts";
import { standingHeights } from "./ground.ts";
import { type Joint, mapJoints } from "./joint-map.ts";
import { keyTimes } from "./key-times.ts";
import { invert, multiply, normalized, rotate, scale, subtract } from "./math.ts";
import { SIDES } from "./roles.ts";
import { bodyNodes, type Link, sourceMotion } from "./source-motion.ts";
import { restTurn } from "./stance.ts";

/** One humanoid's clip, to be keyed anew for another. That is done once, so a frame costs what it would with any clip. */
export class Retargeting {
  /** The clip's channels that move the source's body. */
  readonly links: readonly Link[];
  private readonly source: Body;
  private readonly target: Body;
  private readonly joints: readonly Joint[];
  private readonly nodes: readonly number[];
  private readonly movesHips: boolean;

  /** @param links The clip's transform channels, each with its node of the source. */
  constructor(source: Body, target: Body, links: readonly Link[]) {
    const turned = new Set(links.filter(({ channel }) => channel.path === "rotation").map(({ node }) => node));
    this.source = source;
    this.target = target;
    this.joints = mapJoints(source, target, turned);
    this.nodes = bodyNodes(source, ...this.joints.map(({ follows }) => follows));
    const inBody = new Set(this.nodes);
    this.links = links.filter(({ node }) => inBody.has(node));
    this.movesHips = this.links.some(
      ({ channel, node }) => channel.path === "translation" && source.tree.holds(node, source.roles.hips),
    );
  }

  get movesTarget(): boolean {
    return this.movesHips || this.joints.some((joint) => joint.isMoved);
  }

  /** The new channels, each with its node of the target. */
  run(): Link[] {
    const { source, target, joints } = this;
    const { tree } = target;
    const timing = keyTimes(this.links.map(({ channel }) => channel));
    const { times } = timing;
    const poseAt = sourceMotion(source, this.nodes, this.links);
    const follower = this.createFollower(times, poseAt);
    const { turns, positions } = follower;

    const outputs = joints.flatMap(({ node, parent, isMoved }, joint) => {
      if (!isMoved) return [];
      const frame = restTurn(target, tree.parents[node]);
      const rest = multiply(frame, normalized(tree.nodes[node].rotation));
      return { joint, node, parent, intoFrame: invert(frame), rest, values: new Float32Array(times.length * 4) };
    });
    const above = tree.rest(tree.parents[target.roles.hips]);
    const places = new Float32Array(times.length * 3);
    for (let key = 0; key < times.length; key++) {
      follower.follow(poseAt(times[key]));
      for (const { joint, parent, intoFrame, rest, values } of outputs) {
        const turn = parent < 0 ? turns[joint] : multiply(invert(turns[parent]), turns[joint]);
        const local = multiply(intoFrame, multiply(turn, rest));
        for (let i = 0; i < 4; i++) values[key * 4 + i] = local[i];
      }
      const hips = subtract(rotate(target.facing, positions[0]), above.position);
      places.set(scale(rotate(invert(above.rotation), hips), 1 / above.size), key * 3);
    }

    const link = (node: number, path: Channel["path"], values: Float32Array, keys = timing): Link => ({
      node,
      channel: prepareChannel({ node: tree.nodes[node].name, occurrence: 0, path, values, ...keys }),
    });
    // The keys count on the joints between two roles being at rest, whatever a lower layer does to them.
    const still = outputs.flatMap(({ node, parent }) =>
      parent < 0 ? [] : tree.path(joints[parent].node, node).slice(0, -1),
    );
    const once = { interpolation: timing.interpolation, times: times.slice(0, 1) };
    return [
      ...(this.movesHips ? [link(target.roles.hips, "translation", places)] : []),
      ...outputs.map(({ node, values }) => link(node, "rotation", values)),
      ...still.map((node) => link(node, "rotation", Float32Array.from(tree.nodes[node].rotation), once)),
    ];
  }

  private createFollower(times: Float32Array, poseAt: ReturnType<typeof sourceMotion>): Follower {
    const { source, target } = this;
    const hasToes = [source, target].every(({ roles }) => "leftToes" in roles && "rightToes" in roles);
    const soles = hasToes ? ["Foot", "Toes"] : ["Foot"];
    const heightsOf = (sole: string) =>
      Array.from(times, (time) => {
        const pose = poseAt(time);
        return Math.min(...SIDES.map((side) => pose[source.roles[side + sole]].position[1]));
      });
    const standing = this.movesHips ? standingHeights(source, soles, heightsOf) : undefined;
    return new Follower(source, target, this.joints, soles, standing);
  }
}
