import { element, setText } from "../../src/inspector/dom.ts";

const MOST_NOTICES = 50;
const STOPPED =
  "playhead replay has stopped, so nothing more can be loaded. Start it again, and open the address that it prints.";
const bySubject = new Map<string, HTMLElement>();

/** Tells the reader something, in place of the last notice on that subject. An empty text takes it away. */
export function notifyAbout(subject: string, text: string): void {
  bySubject.get(subject)?.remove();
  bySubject.delete(subject);
  if (!text || bySubject.size >= MOST_NOTICES) return;
  const item = element("li");
  setText(item, text);
  bySubject.set(subject, item);
  document.getElementById("notices")?.append(item);
}

/** Tells the reader something, once. */
export function notify(text: string): void {
  if (!bySubject.has(text)) notifyAbout(text, text);
}

/** Fetches one of the command's files. */
export async function download(path: string): Promise<ArrayBuffer> {
  const stopped = (cause: unknown) => Promise.reject(new Error(STOPPED, { cause }));
  const response = await fetch(path).catch(stopped);
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer().catch(stopped);
}
