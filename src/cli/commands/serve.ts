import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { describeCause, PlayheadError } from "../../base/errors.ts";
import { parseHost, parsePort } from "../arguments.ts";
import { examples, printJson, printLine, printNote } from "../output.ts";

/** What the demo's server, which is built apart into dist/demo, is given. */
export interface DemoOptions {
  /** Paths. With none, the demo's own character. */
  models: string[];
  markers?: string;
  host: string;
  port: number;
  /** Told of what goes wrong after the start. */
  report(error: unknown): void;
}

export interface Demo {
  readonly url: string;
  readonly warnings: readonly string[];
  close(): Promise<void>;
}

interface ServeFlags extends Pick<DemoOptions, "markers" | "host" | "port"> {
  bare?: boolean;
  json?: boolean;
}

const DEMO = new URL("../../demo/server.js", import.meta.url);

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve the demo, or a bare authority")
    .argument(
      "[model...]",
      "a .glb, .gltf or .vrm, then more files of clips for it (default: the demo's own character)",
    )
    .addOption(new Option("-p, --port <port>", "0 picks a free one").env("PORT").default(8080).argParser(parsePort))
    .option("--host <address>", "the address to listen on; 0.0.0.0 lets other machines in", parseHost, "127.0.0.1")
    .option("-m, --markers <file>", "with --bare: a JSON file of markers, windows, clip defaults and blend spaces")
    .option("--bare", "no pages: each client owns a host named by its id; the model may be a baked folder")
    .option("--json", "print the URL as JSON")
    .addHelpText("after", examples("serve", "serve knight.glb --port 0", "serve public/knight --bare"))
    .action(async (models: string[], { bare, json, ...flags }: ServeFlags) => {
      const report = (error: unknown) => printNote(`playhead: ${describeCause(error)}`);
      const server = await (bare ? startBare : startDemo)({ models, report, ...flags });
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close().then(() => process.exit()));
      for (const warning of server.warnings) printNote(`Warning: ${warning}`);
      if (json) printJson({ url: server.url });
      else printLine(`${bare ? "The authority is at" : "Open the demo at"} ${server.url}`);
    });
}

async function startDemo(options: DemoOptions): Promise<Demo> {
  if (options.models.some((model) => /^(https?|file|data):/i.test(model))) {
    throw new PlayheadError("bad-argument", "The demo takes a model by its path, not by URL. Download it first.");
  }
  if (options.markers !== undefined) {
    throw new PlayheadError("bad-argument", "--markers needs --bare, as the demo gives clips markers of its own.");
  }
  if (!existsSync(DEMO)) throw new PlayheadError("not-built", 'The demo is not built. Run "npm run build".');
  return (await import(DEMO.href)).startDemo(options);
}

async function startBare(options: DemoOptions): Promise<Demo> {
  const { serveBare } = await import("./serve-bare.ts");
  return serveBare(options);
}
