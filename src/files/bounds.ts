// Fixed bounds on what one file may describe. Each is checked before the things that it counts are built.
import { PlayheadError } from "../base/errors.ts";

const MOST = { nodes: 200_000, "morph weights": 2_000_000, markers: 100_000 };

/** `label` names the file, unless the caller's context will. */
export function checkCount(what: keyof typeof MOST, count: number, label?: string): void {
  if (count <= MOST[what]) return;
  const problem = `the count of ${what} is over the limit of ${MOST[what]}`;
  throw new PlayheadError("limit", label ? `${label}: ${problem}` : problem);
}
