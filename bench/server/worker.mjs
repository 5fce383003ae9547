// A child process whose functions the parent calls, one call at a time.
import { fork } from "node:child_process";

/** Returns the function that makes a call. Its `end()` stops the process. */
export function startWorker(file, execArgv = []) {
  const child = fork(file, { execArgv: [...process.execArgv, ...execArgv], serialization: "advanced" });
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  child.on("exit", (code, signal) => {
    if (child.killed) return;
    console.error(`${file} ended early (${signal ?? code}).`);
    process.exit(1);
  });
  const next = () => new Promise((resolve) => child.once("message", resolve));
  let last = next();
  const call = (name, ...args) => {
    last = last.then(() => {
      child.send({ name, args });
      return next();
    });
    return last;
  };
  call.end = () => {
    process.off("exit", kill);
    kill();
  };
  return call;
}

export function answerCalls(functions) {
  process.on("message", async ({ name, args }) => process.send((await functions[name](...args)) ?? null));
  process.on("disconnect", () => process.exit());
  process.send("ready");
}
