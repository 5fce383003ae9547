/** Thrown or reported for every refusal. `code` is stable; `message` says what to do. */
export class PlayheadError extends Error {
  /** Tells it from other errors without an import. */
  override readonly name = "PlayheadError";
  /** A stable word for the cause, such as "unknown-clip". */
  readonly code: string;

  /** `cause` is what was thrown underneath, if anything. */
  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** A user's name for a message: in quotes, cut short, and with no character that a terminal would obey. */
export function quote(name: string): string {
  return `"${printable(name.length > 80 ? `${name.slice(0, 80)}…` : name).replaceAll('"', '\\"')}"`;
}

/** Escapes control characters and the marks that reorder text. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** What was thrown, in words. Never throws itself. */
export function describeCause(cause: unknown): string {
  try {
    return printable(cause instanceof Error ? cause.message : String(cause));
  } catch {
    return "an unprintable value";
  }
}
