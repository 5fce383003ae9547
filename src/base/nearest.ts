import { quote } from "./errors.ts";

/** Longer names are compared by their start, which keeps a search of a large catalog cheap. */
const COMPARED_LENGTH = 48;
const MOST_SUGGESTIONS = 3;

let isSuggesting = true;

/** Runs checks on input from a stranger. A search costs far more than the bytes that ask for it, so they get none. */
export function withoutSuggestions<T>(check: () => T): T {
  const before = isSuggesting;
  isSuggesting = false;
  try {
    return check();
  } finally {
    isSuggesting = before;
  }
}

/** The candidates that look most like `name`, best first. */
function nearestNames(name: string, candidates: Iterable<string>): string[] {
  const fold = (text: string) => text.slice(0, COMPARED_LENGTH).toLowerCase();
  const wanted = fold(name);
  const score = (candidate: string) => editDistance(wanted, candidate) / (candidate.includes(wanted) ? 100 : 1);
  return Array.from(new Set(candidates), (candidate) => ({ candidate, score: score(fold(candidate)) }))
    .sort((a, b) => a.score - b.score)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ candidate }) => candidate);
}

/** A sentence to append to a message, with a space before it. Empty when there is no candidate. */
export function suggestNames(name: string, candidates: Iterable<string>): string {
  const names = isSuggesting ? nearestNames(name, candidates) : [];
  return names.length > 0 ? ` Nearest: ${names.map(quote).join(", ")}.` : "";
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + (a[i] === b[j] ? 0 : 1)));
    above = row;
  }
  return above[b.length];
}
