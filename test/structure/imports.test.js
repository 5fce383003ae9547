import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";

/** As in docs/architecture.md. A folder imports only from itself and from those before it. */
const CORE = [
  "base",
  "catalog",
  "playback",
  "wire",
  "authority",
  "presenter",
  "replica",
  "index.ts",
  "graph",
  "recording",
];
/** The entry `playhead/pose` also gives `createModel`, which hashes clips as files do. */
const POSE_ENTRY = "pose/index.ts";
const ORDER = [
  ...CORE,
  "pose",
  "files",
  POSE_ENTRY,
  "gltf",
  "baked",
  "engines",
  "transports",
  "testing",
  "inspector",
  "cli",
];
const LARGEST_CIRCLE = 3;

const files = readdirSync("src", { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts"));
const specifiers = (file) =>
  Array.from(
    readFileSync(`src/${file}`, "utf8").matchAll(/^(?:import|export|\}).* from "(.+)";$/gm),
    ([, path]) => path,
  );
const imports = new Map(
  files.map((file) => [
    file,
    specifiers(file)
      .filter((path) => path.startsWith("."))
      .map((path) => join(dirname(file), path)),
  ]),
);
const folderOf = (file) => (file === POSE_ENTRY ? file : file.split("/")[0]);

function reachedFrom(file) {
  const reached = new Set(imports.get(file));
  for (const next of reached) for (const target of imports.get(next) ?? []) reached.add(target);
  return reached;
}

test("imports point one way between folders", () => {
  expect(files.filter((file) => !ORDER.includes(folderOf(file)))).toEqual([]);
  const rank = (file) => ORDER.indexOf(folderOf(file));
  const wrongWay = files.flatMap((file) =>
    imports.get(file).flatMap((target) => (rank(target) > rank(file) ? `${file} imports ${target}` : [])),
  );
  expect(wrongWay).toEqual([]);
});

test("the core imports no package and nothing of Node's", () => {
  const core = files.filter((file) => CORE.includes(folderOf(file)));
  expect(core.flatMap(specifiers).filter((path) => !path.startsWith("."))).toEqual([]);
});

test(`no circle of imports, of types either, has more than ${LARGEST_CIRCLE} files`, () => {
  const reach = new Map(files.map((file) => [file, reachedFrom(file)]));
  const circles = files.map((file) => [...reach.get(file)].filter((other) => reach.get(other)?.has(file)).sort());
  const large = circles.filter((circle) => circle.length > LARGEST_CIRCLE).map((circle) => circle.join(" "));
  expect([...new Set(large)]).toEqual([]);
});
