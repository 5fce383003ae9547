import { ensureBuilt, installManifest } from "../../scripts/install-manifest.mjs";
import { ensureProgram } from "../../scripts/programs.mjs";

/**
 * Readies this checkout and this process to run the cluster. Import `player.mjs` only afterwards, since its packages
 * may not be installed before. Returns the path of redis-server, or undefined if there is none.
 */
export function prepare({ exitCodeOnSignal }) {
  const redisProgram = ensureProgram("redis");
  if (!redisProgram) return undefined;
  ensureBuilt();
  installManifest("examples/cluster");
  // A process that a signal kills runs no "exit" handler, and would leave its children behind.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(exitCodeOnSignal));
  // The Colyseus SDK narrates each attempt to reconnect.
  console.info = () => {};
  return redisProgram;
}
