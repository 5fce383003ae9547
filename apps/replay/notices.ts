import { element, setText } from "../../src/inspector/dom.ts";

const MOST_NOTICES = 50;
const given = new Set<string>();

/** Tells the reader something, once. */
export function notify(text: string): void {
  if (given.has(text) || given.size >= MOST_NOTICES) return;
  given.add(text);
  const item = element("li");
  setText(item, text);
  document.getElementById("notices")?.append(item);
}

/** Fetches one of the command's files. */
export async function download(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(await response.text());
  return response;
}
