// What valibot finds wrong with a markers file, in words for the person who wrote it.
import type * as v from "valibot";
import { printable, quote } from "../base/errors.ts";
import type { Path } from "../files/refusal.ts";

export function pathOf(issue: v.BaseIssue<unknown>): Path {
  return issue.path?.map((step) => step.key as string | number) ?? [];
}

const TYPE_WORDS: Record<string, string | undefined> = {
  number: "a number",
  string: "text in quotes",
  array: "a list",
};

/** The rest of a sentence about the field at fault. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.input === undefined) return "is missing";
  const found = typeof issue.input === "string" ? quote(issue.input) : printable(issue.received.slice(0, 80));
  const expected = TYPE_WORDS[issue.type] ?? issue.expected?.replace(/^\((.*)\)$/, "$1").replaceAll(" | ", " or ");
  return expected ? `must be ${expected}, but is ${found}` : `cannot be ${found}`;
}
