import { type Channel, prepareChannel } from "../channel.ts";
import type { Body } from "./body.ts";
import { Follower } from "./follower.ts";
import { standingHeights } from "./ground.ts";
import { type Joint, mapJoints } from "./joint-map.ts";
import { keyTimes } from "./key-times.ts";
import { invert, multiply, rotate, scale, subtract } from "./math.ts";
import { SIDES } from "./roles.ts";
import { Rotations } from "./rotations.ts";
import { bodyNodes, type Link, SourceMotion } from "./source-motion.ts";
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
    const { joints, target } = this;
    const { tree } = target;
    const { times, interpolation } = keyTimes(this.links.map(({ channel }) => channel));
    const { places, rotations } = this.record(times);
    const links: Link[] = [];
    const link = (node: number, path: Channel["path"], values: Float32Array, keys = times) => {
      const { name } = tree.nodes[node];
      links.push({
        node,
        channel: prepareChannel({ node: name, occurrence: 0, path, interpolation, times: keys, values }),
      });
    };
    if (this.movesHips) link(target.roles.hips, "translation", places);
    for (const [joint, { node, parent, isMoved }] of joints.entries()) {
      if (!isMoved) continue;
      link(node, "rotation", rotations[joint]);
      // The keys count on the nodes between two roles being at rest, whatever a lower layer does to them.
      const between = parent < 0 ? [] : tree.path(joints[parent].node, node).slice(0, -1);
      for (const still of between)
        link(still, "rotation", Float32Array.from(tree.local(still).rotation), times.slice(0, 1));
    }
    return links;
  }

  /** The hips' translations, and by joint its rotations, at these times. */
  private record(times: Float32Array) {
    const { joints, target } = this;
    const { tree } = target;
    const motion = new SourceMotion(this.source, this.nodes, this.links);
    const follower = this.createFollower(times, motion);
    const { turns } = follower;
    const frames = joints.map(({ node }) => restTurn(target, tree.parents[node]));
    const rests = Rotations.from(joints.map(({ node }, i) => multiply(frames[i], tree.local(node).rotation)));
    const parentFrames = Rotations.from(frames);
    const local = new Rotations(1);
    const above = tree.rest(tree.parents[target.roles.hips]);
    const places = new Float32Array(times.length * 3);
    const rotations = joints.map(({ isMoved }) => new Float32Array(isMoved ? times.length * 4 : 0));
    for (let key = 0; key < times.length; key++) {
      motion.seek(times[key]);
      follower.follow(motion);
      // A joint's key is its turn against its parent's, taken from the model's axes into those that it rests in.
      for (let joint = 0; joint < joints.length; joint++) {
        const { parent, isMoved } = joints[joint];
        if (!isMoved) continue;
        local.setProduct(0, turns, joint, rests, joint);
        if (parent >= 0) local.setProduct(0, turns, parent, local, 0, -1);
        local.setProduct(0, parentFrames, joint, local, 0, -1);
        local.copyTo(0, rotations[joint], key * 4);
      }
      const hips = subtract(rotate(target.facing, follower.hips), above.position);
      places.set(scale(rotate(invert(above.rotation), hips), 1 / above.size), key * 3);
    }
    return { places, rotations };
  }

  private createFollower(times: Float32Array, motion: SourceMotion): Follower {
    const { source, target } = this;
    const hasToes = [source, target].every(({ roles }) => "leftToes" in roles && "rightToes" in roles);
    const soles = hasToes ? ["Foot", "Toes"] : ["Foot"];
    const heightsOf = (sole: string) =>
      Array.from(times, (time) => {
        motion.seek(time);
        return Math.min(...SIDES.map((side) => motion.positionOf(side + sole)[1]));
      });
    const standing = this.movesHips ? standingHeights(source, soles, heightsOf) : undefined;
    return new Follower(source, target, this.joints, soles, standing);
  }
}
