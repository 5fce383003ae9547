import type { Command } from "commander";
import { parsePort } from "../arguments.ts";
import { count, examples, printJson, printLine, printNote } from "../output.ts";
import type { Sources } from "../replay/session.ts";

interface ReplayFlags extends Sources {
  port: number;
  open: boolean;
  json?: boolean;
}

export function addReplay(program: Command): void {
  program
    .command("replay")
    .description("open a recording of a room in the browser, with a scrubber")
    .argument("<recording>", "a file that record() wrote; one that was cut short plays up to the cut")
    .option("--model <file...>", "the character to show it on, and any files with more clips")
    .option("-m, --markers <file>", "the markers file that the room's catalog was made with")
    .option("--prefix <text>", "the prefix that the model's clips have in the room")
    .option("--baked <dir>", "a baked folder, which also holds the clips' earlier versions")
    .option("-p, --port <port>", "the port on 127.0.0.1; 0 picks a free one", parsePort, 0)
    .option("--no-open", "only print the address")
    .option("--json", "print the address and the recording's summary as JSON")
    .addHelpText(
      "after",
      examples(
        "replay room.playhead",
        "replay room.playhead --model knight.glb --markers knight.markers.json",
        "replay room.playhead --model knight.glb --baked public/knight",
      ),
    )
    .action(replay);
}

async function replay(file: string, flags: ReplayFlags): Promise<void> {
  // Loaded only now, which keeps --help quick.
  const { openSession } = await import("../replay/session.ts");
  const { openInBrowser, serveSession } = await import("../replay/site.ts");
  const opened = await openSession(file, flags);
  const url = await serveSession(opened, flags.port);
  const { duration, truncated } = opened.recording;
  const hosts = opened.recording.hosts().length;
  for (const notice of opened.session.notices) printNote(notice);
  if (flags.json) printJson({ url, duration, hosts, truncated });
  else printLine(`Replaying ${duration.toFixed(1)} s of ${count(hosts, "host")} at ${url} (Ctrl+C stops it)`);
  if (flags.open && !flags.json && process.stdout.isTTY) openInBrowser(url);
}
