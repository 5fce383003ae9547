import { type ReadOptions, tooLarge, unreadable, why } from "./reading.ts";

/** Timers overflow beyond this, and then fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Download {
  bytes: Uint8Array;
  /** Where a redirect led, if there was one. */
  movedTo?: URL;
}

/** A slow download may take as long as it likes, but one that brings nothing for `stallTimeout` fails. */
export async function download(url: URL, label: string, options: ReadOptions): Promise<Download> {
  const { signal, cache, maxBytes, stallTimeout } = options;
  const request = new AbortController();
  const abort = () => request.abort();
  const chunks: Uint8Array[] = [];
  let length = 0;
  let movedTo: URL | undefined;
  const next = async <T>(step: Promise<T>, failure: string): Promise<T> => {
    const timer = setTimeout(abort, Math.min(stallTimeout * 1000, LONGEST_TIMER_MS));
    try {
      return await step;
    } catch (cause) {
      if (!request.signal.aborted) throw unreadable(`${label} ${failure}: ${why(cause)}`, cause);
      throw unreadable(`${label} stalled after ${length} bytes: nothing came for ${stallTimeout} s (stallTimeout)`);
    } finally {
      clearTimeout(timer);
    }
  };
  signal?.addEventListener("abort", abort);
  try {
    const response = await next(fetch(url, { signal: request.signal, cache }), "cannot be downloaded");
    if (!response.ok) throw unreadable(`${label} cannot be downloaded: HTTP ${response.status}`);
    if (response.redirected) movedTo = new URL(response.url);
    if (Number(response.headers.get("content-length")) > maxBytes) throw tooLarge(label, options);
    for (const reader = response.body?.getReader(); reader; ) {
      const { value } = await next(reader.read(), `was cut off after ${length} bytes`);
      if (!value) break;
      length += value.length;
      if (length > maxBytes) throw tooLarge(label, options);
      chunks.push(value);
    }
  } catch (error) {
    abort(); // Frees the connection.
    throw error;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return { bytes, movedTo };
}

/** Where a web address redirects to. Undefined if it does not, or does not say so soon. */
export async function findRedirect(url: URL): Promise<URL | undefined> {
  const asking = { method: "HEAD", cache: "no-cache", signal: AbortSignal.timeout(2000) } as const;
  const response = /^https?:$/.test(url.protocol) ? await fetch(url, asking).catch(() => undefined) : undefined;
  return response?.redirected ? new URL(response.url) : undefined;
}
