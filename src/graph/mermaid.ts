import type { Definition, GraphTrack, GraphTransition } from "./definition.ts";
import { ANY } from "./definition.ts";

/** A state diagram with one box for each track. Nodes get made-up ids, and the user's names appear only as labels. */
export function toMermaid(definition: Definition): string {
  const tracks = [...definition.values()].flatMap((track, i) => [
    `  state "${asText(track.name)}" as t${i} {`,
    ...trackLines(track, `t${i}`).map((line) => `    ${line}`),
    "  }",
  ]);
  return ["stateDiagram-v2", ...tracks, ""].join("\n");
}

function trackLines({ states, start, transitions }: GraphTrack, prefix: string): string[] {
  const nodes = new Set<string | null>(states.keys());
  const idOf = (state: string | null) => `${prefix}s${[...nodes.add(state)].indexOf(state)}`;
  const arrow = (from: string, to: string | null, label: string) => `${from} --> ${idOf(to)}${label && `: ${label}`}`;
  const arrows = start ? [arrow("[*]", start.to, labelOf(start))] : [];
  for (const { name, next } of states.values()) if (next !== undefined) arrows.push(arrow(idOf(name), next, "next"));
  for (const transition of transitions) {
    const sources = transition.from === ANY ? [ANY] : transition.from;
    for (const from of sources) arrows.push(arrow(idOf(from), transition.to, labelOf(transition)));
  }
  const declarations = [...nodes].map((state) => `state "${nameOf(state)}" as ${idOf(state)}`);
  return [...declarations, ...arrows];
}

function labelOf({ on, when, during, conditions, authorityOnly }: GraphTransition): string {
  const parts = [
    on !== undefined && `on ${asText(on)}`,
    // An arrow function that is written in place is named after its field.
    when && (["", "when"].includes(when.name) ? "when …" : `when ${asText(when.name)}`),
    during !== undefined && `during ${asText(during)}`,
    ...conditions.map(({ track, states }) => `while ${asText(track)} is ${states.map(nameOf).join(" or ")}`),
    authorityOnly && "authority only",
  ];
  return parts.filter(Boolean).join(", ");
}

function nameOf(state: string | null): string {
  return state === null ? "(empty)" : state === ANY ? "(any)" : asText(state);
}

/**
 * Writes as an entity whatever Mermaid, Markdown or HTML could read as syntax. That includes spaces, since Mermaid takes
 * any line with the words "direction LR" for a statement, and an underscore that is not inside a word.
 */
function asText(name: string): string {
  const syntax = /[^\p{L}\p{N}_]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
  return name.replace(syntax, (character) => `#${character.codePointAt(0)};`);
}
