const SIGNALS = ["SIGTERM", "SIGINT"] as const;

const closers = new Set<() => Promise<void>>();

/** Closes every server that asked for it, then exits. The handlers go first, so a second signal kills at once. */
async function exit(): Promise<void> {
  for (const signal of SIGNALS) process.off(signal, exit);
  const results = await Promise.allSettled(Array.from(closers, (close) => close()));
  process.exit(results.some(({ status }) => status === "rejected") ? 1 : 0);
}

/** Returns the function that undoes it. */
export function exitOnSignal(close: () => Promise<void>): () => void {
  if (closers.size === 0) for (const signal of SIGNALS) process.on(signal, exit);
  closers.add(close);
  return () => {
    closers.delete(close);
    if (closers.size === 0) for (const signal of SIGNALS) process.off(signal, exit);
  };
}
