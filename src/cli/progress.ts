import { printable } from "../base/errors.ts";

export type Progress = (step: string, done: number, total: number) => void;

/** Runs `work`, and says on stderr how far it is once it takes long enough to wonder. */
export async function withProgress<T>(
  work: (progress: Progress) => Promise<T>,
  stream: Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write"> = process.stderr,
): Promise<T> {
  const CLEAR_LINE = "\r\x1b[K";
  // A terminal's line is redrawn in place, but a log keeps every one.
  const interval = stream.isTTY ? 100 : 2000;
  let due = performance.now() + (stream.isTTY ? 300 : interval);
  let latest = "Reading";
  let isShown = false;
  const show = () => {
    if (performance.now() < due) return;
    due = performance.now() + interval;
    isShown = true;
    stream.write(stream.isTTY ? CLEAR_LINE + latest.slice(0, (stream.columns || 80) - 1) : `${latest}\n`);
  };
  // The timer speaks during a download, and the calls during work that never yields.
  const timer = setInterval(show, 100);
  try {
    return await work((step, done, total) => {
      latest = printable(total > 0 ? `${step}: ${done} of ${total}` : step);
      show();
    });
  } finally {
    clearInterval(timer);
    if (isShown && stream.isTTY) stream.write(CLEAR_LINE);
  }
}
