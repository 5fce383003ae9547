/** All that a worker is given. */
interface Assignment {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  queue: number;
  scratch: number;
}

export interface Thread {
  /** Resolves when the worker is about to take jobs. Never rejects: a failure goes to `onFailure`. */
  readonly ready: Promise<void>;
  /** Call after closing the queue. Resolves to whether the worker is known to have let go of the memory. */
  end(): Promise<boolean>;
}

/** A worker's script. It is text, so that users need no second file and no bundler setting. */
const RUN = `({ module, memory, queue, scratch }, say) => {
  const { work } = new WebAssembly.Instance(module, { env: { memory } }).exports;
  say("ready");
  try { work(queue, scratch); } finally { say("left"); }
}`;

const LEAVING_MS = 3000;

export function startThread(assignment: Assignment, onFailure: (cause: unknown) => void): Thread {
  // Not an import, which bundlers would try to resolve for browsers.
  const node = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  return node ? startInNode(node, assignment, onFailure) : startInBrowser(assignment, onFailure);
}

function startInNode(
  { Worker }: typeof import("node:worker_threads"),
  workerData: Assignment,
  onFailure: (cause: unknown) => void,
): Thread {
  const script = `const { parentPort, workerData } = process.getBuiltinModule("node:worker_threads");
    (${RUN})(workerData, (word) => parentPort.postMessage(word));`;
  const worker = new Worker(script, { eval: true, workerData, execArgv: [] });
  worker.on("error", onFailure);
  const ready = new Promise<void>((resolve) => worker.once("message", () => resolve()));
  // An idle pool must not keep the process alive.
  return { ready: ready.then(() => worker.unref()), end: () => worker.terminate().then(() => true) };
}

function startInBrowser(assignment: Assignment, onFailure: (cause: unknown) => void): Thread {
  const script = `onmessage = ({ data }) => (${RUN})(data, (word) => postMessage(word));`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  let worker: Worker;
  try {
    worker = new Worker(url);
    worker.postMessage(assignment);
  } catch (error) {
    URL.revokeObjectURL(url);
    throw error;
  }
  const said = (word: string) =>
    new Promise<void>((resolve) => worker.addEventListener("message", ({ data }) => data === word && resolve()));
  const [ready, left] = [said("ready"), said("left")];
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    onFailure(event.message || "the page's Content-Security-Policy may need worker-src blob:");
  });
  const end = async () => {
    // A browser does not say when `terminate` has taken effect, so only the worker's own word counts.
    const timeout = new Promise<boolean>((resolve) => setTimeout(resolve, LEAVING_MS, false));
    const hasLeft = await Promise.race([left.then(() => true), timeout]);
    worker.terminate();
    URL.revokeObjectURL(url);
    return hasLeft;
  };
  return { ready, end };
}
