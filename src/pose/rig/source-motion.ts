import type { Channel } from "../channel.ts";
import { sample, sampleTime } from "../typed/sample.ts";
import type { Body } from "./body.ts";
import { add, invert, NO_TURN, ORIGIN, rotate, scale, type Vector, vector } from "./math.ts";
import { flipOf, sizeOf } from "./placement.ts";
import { SIDES } from "./roles.ts";
import { Rotations } from "./rotations.ts";

/** A channel, and the node that it moves. */
export interface Link {
  readonly channel: Channel;
  readonly node: number;
}

/** The joints with a role, and all nodes above them, in order. */
export function bodyNodes({ tree, roles }: Body, ...others: (number | undefined)[]): number[] {
  const inBody = new Set([...Object.values(roles), ...others.filter((node) => node !== undefined)]);
  for (const node of inBody) inBody.add(tree.parents[node] ?? -1);
  inBody.delete(-1);
  return tree.inOrder(inBody);
}

/** Plays a clip on its own rig, turned to face +Z. */
export class SourceMotion {
  /** In the model's space, by `slotOf`. */
  readonly rotations: Rotations;
  private readonly body: Body;
  /** By node. The model itself has slot 0, and each node comes after its parent. */
  private readonly slots: number[] = [];
  private readonly parents: number[];
  private readonly locals: Rotations;
  private readonly flips: Rotations;
  private readonly offsets: Vector[];
  private readonly scales: number[];
  private readonly positions: Vector[] = [ORIGIN];
  private readonly sizes: number[] = [1];
  /** The slots whose positions are needed: those that carry a limb. */
  private readonly placed: number[];
  private readonly moving: { channel: Channel; slot: number }[];
  private readonly value = new Float64Array(4);

  /** @param nodes In order, with all that are above them. */
  constructor(body: Body, nodes: readonly number[], links: readonly Link[]) {
    const { tree, roles } = body;
    const rests = [{ translation: ORIGIN, rotation: NO_TURN, scale: [1, 1, 1] }, ...nodes.map((n) => tree.local(n))];
    this.body = body;
    for (const [i, node] of nodes.entries()) this.slots[node] = i + 1;
    this.parents = [0, ...nodes.map((node) => this.slotOf(tree.parents[node]))];
    this.rotations = Rotations.from(rests.map(() => invert(body.facing)));
    this.locals = Rotations.from(rests.map(({ rotation }) => rotation));
    this.flips = Rotations.from(rests.map(({ scale }) => flipOf(scale)));
    this.offsets = rests.map(({ translation }) => translation);
    this.scales = rests.map(({ scale }) => sizeOf(scale));
    const ends = SIDES.flatMap((side) => [roles[`${side}Hand`], roles[`${side}Toes`] ?? roles[`${side}Foot`]]);
    this.placed = nodes.filter((node) => ends.some((end) => tree.holds(node, end))).map((node) => this.slotOf(node));

    const keyed = links.map(({ channel, node }) => ({ channel, slot: this.slotOf(node) }));
    sampleTime[0] = 0;
    for (const { channel, slot } of keyed) this.sample(channel, slot);
    this.moving = keyed.filter(({ channel }) => channel.times.length > 1);
  }

  slotOf(node: number): number {
    return node < 0 ? 0 : this.slots[node];
  }

  /** Of a role of a limb, down to the hand or the toes. */
  positionOf(role: string): Vector {
    return this.positions[this.slotOf(this.body.roles[role])];
  }

  seek(time: number): void {
    const { rotations, parents, positions, sizes } = this;
    sampleTime[0] = time;
    for (const { channel, slot } of this.moving) this.sample(channel, slot);
    for (let slot = 1; slot < parents.length; slot++) {
      rotations.setProduct(slot, rotations, parents[slot], this.locals, slot);
      rotations.setProduct(slot, rotations, slot, this.flips, slot);
    }
    for (const slot of this.placed) {
      const parent = parents[slot];
      positions[slot] = add(positions[parent], rotate(rotations.get(parent), scale(this.offsets[slot], sizes[parent])));
      sizes[slot] = sizes[parent] * this.scales[slot];
    }
  }

  private sample(channel: Channel, slot: number): void {
    const { value } = this;
    sample(channel, value);
    if (channel.path === "rotation") this.locals.set(slot, value);
    else if (channel.path === "translation") this.offsets[slot] = vector(value);
    else this.scales[slot] = sizeOf(value);
  }
}
