import { printable } from "../../base/errors.ts";
import type { Catalog } from "../../catalog/catalog.ts";

/** Marks a file that a later bake may replace, so it must never change. */
export const NAMES_HEADER = '// Written by "playhead bake".';

/** It imports nothing, so it compiles wherever it is put. */
const TYPES = `export type ClipName = keyof typeof clips;

/** The markers and windows of these clips, or of all. */
export type MarkerName<Clip extends ClipName = ClipName> = { [C in Clip]: keyof (typeof markers)[C] }[Clip];

type Starts = { play(clip: string, options?: never): unknown; queue(clip: string, options?: never): unknown };

/** A playback whose \`inWindow\` and \`claim\` take only its clip's markers. */
export type TypedPlayback<P, Clip extends ClipName = ClipName> = Omit<P, "inWindow" | "claim"> & {
  inWindow(name: MarkerName<Clip>): boolean;
} & (P extends { claim(marker: infer Marker, payload?: infer Payload): infer Answer }
    ? { claim(marker: MarkerName<Clip> | Exclude<Marker, string>, payload?: Payload): Answer }
    : unknown);

/** A host that plays only these clips. */
export type TypedHost<H extends Starts> = Omit<H, "play" | "queue" | "track"> & {
  play<C extends ClipName>(clip: C, options?: Parameters<H["play"]>[1]): TypedPlayback<ReturnType<H["play"]>, C>;
  queue<C extends ClipName>(clip: C, options?: Parameters<H["queue"]>[1]): TypedPlayback<ReturnType<H["queue"]>, C>;
  track(name: string): TypedPlayback<ReturnType<H["play"]>> | undefined;
};

/** The same host or marker event, typed so that a name that this model lacks does not compile. */
export function typed<H extends Starts>(host: H): TypedHost<H>;
export function typed<E extends { name: string; kind: string }>(event: E): Omit<E, "name"> & { name: MarkerName };
export function typed(value: unknown): unknown {
  return value;
}
`;

/** The TypeScript module of a catalog's current names. A blend space has the markers of its clips. */
export function namesModule(catalog: Catalog): string {
  const markersOf = (clip: string) => {
    const names = new Set(catalog.resolve(clip).markers.map(({ marker }) => marker.name));
    return names.size === 0 ? "{}" : `{ ${[...names].map((name) => field(name, literal(name))).join(", ")} }`;
  };
  const table = (value: (clip: string) => string) =>
    `{\n${catalog
      .names()
      .map((clip) => `  ${field(clip, value(clip))},\n`)
      .join("")}} as const;`;
  return `${NAMES_HEADER} The next bake replaces it.

export const clips = ${table(literal)}

export const markers = ${table(markersOf)}

${TYPES}`;
}

function literal(text: string): string {
  // "<" too, in case a bundle is put inside a page's script element.
  return printable(JSON.stringify(text)).replaceAll("<", "\\u003c");
}

function field(name: string, value: string): string {
  // Written plainly, this key would set the object's prototype.
  if (name === "__proto__") return `["__proto__"]: ${value}`;
  return `${/^[a-z_$][\w$]*$/i.test(name) ? name : literal(name)}: ${value}`;
}
