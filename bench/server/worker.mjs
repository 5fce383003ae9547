// A child process whose functions the parent calls, one call at a time.
import { fork } from "node:child_process";

export function startWorker(file, execArgv = []) {
  const child = fork(file, { execArgv: [...process.execArgv, ...execArgv], serialization: "advanced" });
  process.on("exit", () => child.kill("SIGKILL"));
  child.on("exit", (code, signal) => {
    console.error(`${file} ended early (${signal ?? code}).`);
    process.exit(1);
  });
  const next = () => new Promise((resolve) => child.once("message", resolve));
  let last = next();
  return (name, ...args) => {
    last = last.then(() => {
      child.send({ name, args });
      return next();
    });
    return last;
  };
}

export function answerCalls(functions) {
  process.on("message", async ({ name, args }) => process.send((await functions[name](...args)) ?? null));
  process.on("disconnect", () => process.exit());
  process.send("ready");
}
