// `npm start [model]`: installs and builds if need be, then runs `playhead serve`. It imports no package, as there may be none yet.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const inRoot = (path) => join(root, path);
const changedAt = (path) => statSync(inRoot(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function fail(message) {
  console.error(`playhead: ${message}`);
  process.exit(1);
}

/** Keeps the command's output to itself unless it fails, so that the URL is all that a good start prints. */
function step(doing, command, args, isDone) {
  console.error(`${doing}…`);
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  if (status === 0 && isDone()) return;
  console.error(error?.message ?? stdout + stderr);
  fail(`${doing} failed. The lines above say why.`);
}

const isInstalled = () =>
  ["vite", "typescript", "three", "ws"].every((name) => existsSync(inRoot(`node_modules/${name}`)));

function isBuilt() {
  const sources = ["src", "apps", "scripts/build"].flatMap((folder) =>
    readdirSync(inRoot(folder), { recursive: true }).map((file) => join(folder, file)),
  );
  const builtAt = Math.min(changedAt("dist/cli/main.js"), changedAt("dist/demo/server.js"));
  return sources.every((file) => changedAt(file) <= builtAt);
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) fail(`Node 20.19 or later is needed, and this is ${process.version}.`);

// npm runs scripts in the package's folder, but a path means what it meant where it was typed.
const isFromNpm = process.env.npm_lifecycle_event === "start";
if (isFromNpm && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

if (!isInstalled()) {
  const args = ["ci", "--include=dev", "--ignore-scripts"];
  const npm = isFromNpm && /npm-cli\.js$/.test(process.env.npm_execpath ?? "") ? process.env.npm_execpath : undefined;
  step("Installing", npm ? process.execPath : "npm", npm ? [npm, ...args] : args, isInstalled);
}
if (!isBuilt()) step("Building", process.execPath, ["scripts/build.mjs"], () => changedAt("dist/demo/server.js") > 0);

process.argv.splice(2, 0, "serve");
await import(pathToFileURL(inRoot("dist/cli/main.js")).href);
