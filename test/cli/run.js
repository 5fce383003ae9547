import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The built command. */
export const cli = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export function runNode(cwd, ...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export const playhead = (cwd, ...args) => runNode(cwd, cli, ...args);
