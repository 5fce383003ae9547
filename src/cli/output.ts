// Results go to stdout and all else to stderr. Names come from files, so nothing reaches a terminal unescaped.
import { type PlayheadError, printable, quote } from "../base/errors.ts";

export function printLine(text = ""): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printNote(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** On one line, so that a command that runs on gives one value to a line. */
export function printJson(value: unknown): void {
  printLine(JSON.stringify(value));
}

export function printFailure({ code, message }: PlayheadError, asJson = false): void {
  if (asJson) printJson({ error: { code, message } });
  printNote(`playhead: ${message}`);
}

/** Indented, with the columns lined up. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  for (const row of cells) printLine(`  ${row.map((cell, i) => cell.padEnd(widths[i])).join("  ")}`.trimEnd());
}

/** For `command.addHelpText("after", …)`. Each line is what follows "playhead". */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  playhead ${line}`).join("\n")}`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The first few in quotes, and a count of the rest. */
export function someNames(names: readonly string[]): string {
  return names.slice(0, 5).map(quote).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}
