// How a clip fits a skeleton: as keyed, with its units or axes converted, retargeted, or not at all.
import { quote } from "../../base/errors.ts";
import type { Channel } from "../channel.ts";
import { NameIndex } from "../names.ts";
import type { Skeleton } from "../skeleton.ts";
import type { Body } from "./body.ts";
import { Conversion } from "./convert.ts";
import { cosine } from "./math.ts";
import { linkExpression, morphedNodes, reorderMorphs } from "./morphs.ts";
import { Pairing } from "./pairing.ts";
import { Retargeting } from "./retarget.ts";
import { bodyNodes, type Link } from "./source-motion.ts";

export interface Fit {
  readonly kind: "keyed" | "converted" | "retargeted";
  /** Why the clip does not fit, or undefined. */
  readonly misfit: string | undefined;
  /** The joints that it moves and that the skeleton lacks, as a message would name them. None if it is retargeted. */
  readonly missing: readonly string[];
  /** The channels to play, each with its node of the skeleton. Retargeting happens here. */
  links(): Link[];
}

/** For users, as in `explain`. */
export const FIT_NOTES = {
  keyed: undefined,
  converted: "converted from other units or axes",
  retargeted: "retargeted from another rig",
};

/** @param rig The skeleton that the clip was made for, where that is known. */
export function fitClip(
  name: string,
  channels: readonly Channel[],
  rig: Skeleton | undefined,
  skeleton: Skeleton,
): Fit {
  if (!rig) return fitByName(name, channels, skeleton);
  const pairing = Pairing.of(rig.tree, skeleton.tree);
  const links = channels.map((channel) => ({
    channel,
    node: rig.tree.index.matches(channel.node, 0)[channel.occurrence] ?? -1,
  }));
  // A rest pose that lacks a node of its own clip is not that clip's.
  if (links.some(({ node }) => node < 0)) return fitByName(name, channels, skeleton);

  const transforms = links.filter(({ channel }) => channel.path !== "weights");
  const morphs = links.flatMap((link) =>
    (link.channel.path === "weights" ? linkMorphs : linkExpression)(link, pairing),
  );
  const found = transforms.filter(({ node }) => pairing.matches[node] >= 0);
  const played = [...found, ...morphs].map(({ channel }) => channel);
  const linksOf = (kept: readonly Link[], conversion?: Conversion) => [
    ...kept.map(({ channel, node }) => ({
      channel: conversion?.convert(channel, node) ?? channel,
      node: pairing.matches[node],
    })),
    ...morphs,
  ];
  const asKeyed = pairing.isSameRig(new Set(found.map(({ node }) => node))) && countJoints(name, channels, played);
  if (asKeyed && !asKeyed.misfit) return { kind: "keyed", ...asKeyed, links: () => linksOf(found) };

  const source = rig.sourceBody;
  const retargeting = source && skeleton.body && new Retargeting(source, skeleton.body, transforms);
  if (retargeting && retargeting.links.length > 0) {
    const extras = ornaments(found, pairing, source as Body, skeleton.body as Body);
    const isEmpty = !retargeting.movesTarget && linksOf(extras).length === 0;
    return {
      kind: "retargeted",
      misfit: isEmpty ? `The clip ${quote(name)} moves only parts of a body that the skeleton lacks.` : undefined,
      missing: [],
      links: () => [...retargeting.run(), ...linksOf(extras)],
    };
  }

  const { misfit, missing } = countJoints(name, channels, played);
  const conversion = Conversion.of(pairing);
  const hasOtherAxes = conversion.isImpossible && found.length > 0;
  const problem =
    misfit ?? (hasOtherAxes && `The clip ${quote(name)} was made for a rig whose joints have other axes.`);
  return {
    kind: found.some(({ node }) => conversion.affects(node)) ? "converted" : "keyed",
    misfit: problem ? problem + whyNotRetargeted(rig, skeleton) : undefined,
    missing,
    links: () => linksOf(found, conversion),
  };
}

function linkMorphs({ channel, node }: Link, pairing: Pairing): Link[] {
  return morphedNodes(pairing, node).flatMap((mesh) =>
    reorderMorphs(channel, pairing.source.nodes[node], pairing.target.nodes[mesh]).map((each) => ({
      channel: each,
      node: mesh,
    })),
  );
}

/** The channels of a retargeted clip for what hangs from both bodies alike, such as a tail, a cape or a weapon. */
function ornaments(found: readonly Link[], pairing: Pairing, source: Body, target: Body): Link[] {
  const [inSource, inTarget] = [source, target].map((body) => new Set(bodyNodes(body)));
  const { matches } = pairing;
  return found.filter(({ channel, node }) => {
    if (inSource.has(node) || inTarget.has(matches[node])) return false;
    if (matches[source.tree.parents[node]] !== target.tree.parents[matches[node]]) return false;
    if (pairing.hasSameOffset(node)) return pairing.hasSameTurn(node);
    const [a, b] = pairing.restsOf(node);
    return channel.path !== "translation" && pairing.hasSameTurn(node) && cosine(a.translation, b.translation) > 0.9;
  });
}

function whyNotRetargeted(rig: Skeleton, skeleton: Skeleton): string {
  const isExpected = (one: Skeleton, other: Skeleton) => one.noBody && (one.noBody.isNear || other.body);
  const reasons = [
    isExpected(skeleton, rig) && ` The skeleton is no humanoid: ${skeleton.noBody?.reason}.`,
    isExpected(rig, skeleton) && ` The clip's own rig is no humanoid: ${rig.noBody?.reason}.`,
  ];
  return reasons.filter(Boolean).join("");
}

/** With no rest pose to compare, nodes that share a name are told apart by their order alone. */
function fitByName(name: string, channels: readonly Channel[], { tree }: Skeleton): Fit {
  const nodes = new Map<string, number>();
  const taken = new Set<number>();
  // Every joint gets its exact match before any gets a looser one, and no node is given to two.
  for (let level = 0; level < NameIndex.LEVELS; level++) {
    for (const channel of channels) {
      const node = tree.index.matches(channel.node, level)[channel.occurrence];
      if (node === undefined || taken.has(node) || nodes.has(jointOf(channel))) continue;
      nodes.set(jointOf(channel), node);
      taken.add(node);
    }
  }
  const played = channels.filter((channel) => nodes.has(jointOf(channel)));
  const links = () => played.map((channel) => ({ channel, node: nodes.get(jointOf(channel)) as number }));
  return { kind: "keyed", ...countJoints(name, channels, played), links };
}

/** A clip fits by name when at least half of the joints that it moves are found. */
function countJoints(name: string, channels: readonly Channel[], played: readonly Channel[]) {
  const joints = new Map(channels.map((channel) => [jointOf(channel), channel]));
  const found = new Set(played.map(jointOf));
  const missing = [...joints]
    .filter(([joint]) => !found.has(joint))
    .map(([, { node, occurrence }]) => (node ? quote(node) : `unnamed node ${occurrence}`));
  if (found.size * 2 >= joints.size) return { missing, misfit: undefined };
  const counts = `The clip ${quote(name)} moves ${joints.size} joints, and the skeleton has ${found.size} of them.`;
  return { missing, misfit: `${counts} Missing: ${listSome(missing)}.` };
}

export function listSome(names: readonly string[]): string {
  return names.slice(0, 5).join(", ") + (names.length > 5 ? " and more" : "");
}

function jointOf({ node, occurrence }: Channel): string {
  return `${occurrence} ${node}`;
}
