import { quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import { checkOptionNames } from "../base/options.ts";
import type { NodeData, SkeletonData } from "../pose/data.ts";
import { assembleModel, type ClipNotes, CREATE_OPTIONS, type CreateModelOptions } from "./assemble-model.ts";
import { findRoots } from "./hierarchy.ts";
import { INTERPOLATIONS, PATHS } from "./keys.ts";
import type { Model } from "./model.ts";
import { badModel } from "./refusal.ts";
import { conform, float, list, natural, oneOf, onlyFields, optional, text, where } from "./shape.ts";

/** A node at rest, relative to its parent. */
export interface NodeDescription {
  /** What clips, masks and queries call it. */
  name?: string;
  /** A name, or an index among the nodes. Left out for a root. */
  parent?: string | number;
  /** Default [0, 0, 0]. */
  translation?: readonly number[];
  /** A quaternion: x, y, z, w. Default [0, 0, 0, 1]. */
  rotation?: readonly number[];
  /** Default [1, 1, 1]. */
  scale?: readonly number[];
  /** The names of its mesh's morph targets, in order. They rest at 0. */
  morphs?: readonly string[];
}

/** The keys of one property of one node, as glTF defines them. */
export interface ChannelDescription {
  /** A name, or an index among the nodes. */
  node: string | number;
  /** A value has 3 numbers, 4 for a rotation, and for "weights" one for each morph target. */
  path: "translation" | "rotation" | "scale" | "weights";
  /** With "weights": the only morph target that it moves, so that a value is one number. */
  morph?: string;
  /** In seconds from 0, never falling. */
  times: ArrayLike<number>;
  /** One value for each time, end to end. For "CUBICSPLINE" three: in-tangent, value, out-tangent. */
  values: ArrayLike<number>;
  /** Default "LINEAR". */
  interpolation?: "LINEAR" | "STEP" | "CUBICSPLINE";
}

/** A clip's keys, with its markers and defaults. */
export interface ClipDescription extends ClipNotes {
  /** Unique in the model. */
  name: string;
  /** In seconds. Default: the time of its last key. */
  duration?: number;
  /** At most one for each property of a node. */
  channels: readonly ChannelDescription[];
}

/** What `createModel` takes. */
export interface ModelDescription {
  /** In any order. */
  nodes: readonly NodeDescription[];
  /** In the order that `Model.clips` will have. */
  clips: readonly ClipDescription[];
}

function descriptionShape() {
  const node = (given: unknown) => (typeof given === "string" ? given : natural(given));
  const numbers = (given: unknown) =>
    Float32Array.from(list(float)(ArrayBuffer.isView(given) ? Array.from(given as Float32Array) : given));
  const channel = onlyFields({
    node,
    path: oneOf(PATHS),
    morph: optional(text),
    times: numbers,
    values: numbers,
    interpolation: optional(oneOf(INTERPOLATIONS), INTERPOLATIONS[0]),
  });
  // The catalog checks these.
  const note = <K extends keyof ClipNotes>(_: K) => where<ClipNotes[K]>("", () => true);
  return onlyFields({
    nodes: list(
      onlyFields({
        name: optional(text, ""),
        parent: optional(node),
        translation: optional(list(float, 3), [0, 0, 0]),
        rotation: optional(list(float, 4), [0, 0, 0, 1]),
        scale: optional(list(float, 3), [1, 1, 1]),
        morphs: optional(list(text), [] as string[]),
      }),
    ),
    clips: list(
      onlyFields({
        name: text,
        duration: optional(float),
        channels: list(channel),
        markers: note("markers"),
        defaults: note("defaults"),
        clientMay: note("clientMay"),
      }),
    ),
  });
}

/**
 * A model from plain nodes and keys. Equal data gives equal versions on every machine.
 *
 * @example
 * const lift = { node: "Gate", path: "translation", times: [0, 2], values: [0, 0, 0, 0, 3, 0] } as const;
 * const model = createModel({
 *   nodes: [{ name: "Frame" }, { name: "Gate", parent: "Frame" }],
 *   clips: [{ name: "raise", channels: [lift] }],
 * });
 */
export function createModel(description: ModelDescription, options: CreateModelOptions = {}): Model {
  checkOptionNames(options, "createModel", CREATE_OPTIONS);
  const given = conform(descriptionShape(), description, "bad-model", "description");
  const findNode = finderOf(given.nodes.map((node) => node.name));
  const nodes = given.nodes.map(({ parent: _, morphs, ...node }): NodeData & { children: number[] } => ({
    ...node,
    children: [],
    weights: morphs.map(() => 0),
    ...(morphs.some(Boolean) && { morphNames: morphs }),
  }));
  for (const [index, { parent }] of given.nodes.entries()) {
    if (parent !== undefined) nodes[findNode(parent, `nodes[${index}].parent`)].children.push(index);
  }
  const skeleton: SkeletonData = { nodes, roots: findRoots(nodes, "bad-model") };

  const clips = given.clips.map((clip, clipIndex) => ({
    ...clip,
    channels: clip.channels.map(({ morph, ...channel }, index) => {
      const place = `clips[${clipIndex}].channels[${index}]`;
      const node = findNode(channel.node, `${place}.node`);
      if (morph === undefined) return { ...channel, node };
      if (channel.path !== "weights") throw badModel(`description.${place}.morph needs the path "weights"`);
      return { ...channel, node, morph: finderOf(given.nodes[node].morphs)(morph, `${place}.morph`) };
    }),
  }));
  return assembleModel(skeleton, clips, options);
}

/** Gives the index of the only item with a name. `where` is the field that holds the name. */
function finderOf(names: readonly string[]): (wanted: string | number, where: string) => number {
  const SHARED = -1;
  const indices = new Map<string | number, number>(names.map((_, index) => [index, index]));
  for (const [index, name] of names.entries()) indices.set(name, indices.has(name) ? SHARED : index);
  return (wanted, where) => {
    const index = indices.get(wanted);
    const field = `description.${where} is ${typeof wanted === "string" ? quote(wanted) : wanted}`;
    if (index === undefined) throw badModel(`${field}, which does not exist.${suggestNames(`${wanted}`, names)}`);
    if (index === SHARED) throw badModel(`${field}, but several have that name.`);
    return index;
  };
}
