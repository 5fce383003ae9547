import { getHeapStatistics } from "node:v8";

/** For one file of at most a few hundred KB, with room for a slow machine and for garbage that is not yet collected. */
const MOST_CPU_SECONDS = 2;
const MOST_HEAP_BYTES = 96 * 2 ** 20;

function usage() {
  const { user, system } = process.cpuUsage();
  return { seconds: (user + system) / 1e6, heap: getHeapStatistics().used_heap_size };
}

/** The same target, but an input that takes too much work or memory is a finding. */
export function bounded(target) {
  return (draw) => {
    const next = target(draw);
    return () => {
      const { bytes, feed } = next();
      const measuredFeed = async () => {
        const before = usage();
        const isAccepted = await feed();
        const after = usage();
        const [seconds, heap] = [after.seconds - before.seconds, after.heap - before.heap];
        if (seconds > MOST_CPU_SECONDS) throw new Error(`${seconds} s of CPU were taken for ${bytes.length} bytes`);
        if (heap > MOST_HEAP_BYTES) throw new Error(`${heap} bytes of heap were taken for ${bytes.length}`);
        return isAccepted;
      };
      return { bytes, feed: measuredFeed };
    };
  };
}
