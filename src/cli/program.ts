import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { describeCause, PlayheadError, printable } from "../base/errors.ts";
import { examples, printFailure } from "./output.ts";

const FAILED = 1;
const BAD_USAGE = 2;

/** The `playhead` command, without its subcommands. Those added with `program.command()` inherit its settings. */
export function createProgram(): Command {
  const { version, description } = createRequire(import.meta.url)("../../package.json");
  return new Command("playhead")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
    .showHelpAfterError("Add --help to see the options and examples.")
    .addHelpText(
      "after",
      `${examples("serve knight.glb", "inspect knight.glb", "bake knight.glb --out public/knight")}

Exit codes: 0 done, ${FAILED} a file or a name was refused, ${BAD_USAGE} the command line is wrong.`,
    );
}

/** Runs the command line. Whatever a command refuses becomes one line and an exit code. */
export async function run(program: Command): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // The reader has seen enough, as in `playhead inspect knight.glb | head`.
    if (error.code === "EPIPE") process.exit();
    console.error(`playhead: The output cannot be written: ${describeCause(error)}`);
    process.exit(FAILED);
  });
  let asJson = false;
  program.hook("preAction", (_, command) => {
    asJson = command.opts().json === true;
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
      return;
    }
    // Anything else is a fault of ours, and its stack trace is what a report needs.
    if (!(error instanceof PlayheadError)) throw error;
    printFailure(error, asJson);
    process.exitCode = FAILED;
  }
}
