// Runs a small game as its author would: `node server.js`, and Vite for its index.html.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "vite";

const USUAL_PORT = 2567;

/** Starts a program. `waitFor` gives the first match of a pattern in its output, and rejects if it ends before. */
export function startProcess(command, args, { onOutput, ...options } = {}) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  let hasEnded = false;
  // With `detached` it leads a group, so that what it starts in turn, as npx does, ends with it.
  const signal = (name) => hasEnded || (options.detached ? process.kill(-child.pid, name) : child.kill(name));
  const kill = () => signal("SIGKILL");
  process.once("exit", kill);
  const ended = once(child, "close").finally(() => {
    hasEnded = true;
    process.off("exit", kill);
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
      onOutput?.(text);
    });
  }
  return {
    output: () => output,
    exitCode: async () => (await ended)[0],
    async waitFor(pattern) {
      while (!pattern.test(output)) {
        if (hasEnded) throw new Error(`${command} ${args.join(" ")} ended early:\n${output}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      return pattern.exec(output);
    },
    async stop() {
      signal("SIGTERM");
      return (await ended)[0];
    },
  };
}

/** Without an index.html there is no `url`, and `runClient` runs client.js in Node. */
export async function startApp(folder, { port = Number(process.env.PORT ?? USUAL_PORT), onOutput } = {}) {
  const run = (file) =>
    startProcess(process.execPath, [file], { cwd: folder, env: { ...process.env, PORT: port }, onOutput });
  const server = run("server.js");
  await server.waitFor(new RegExp(`:${port}\\b.*\\n`));
  const vite = existsSync(join(folder, "index.html")) ? await servePage(folder, port) : undefined;
  return {
    url: vite?.resolvedUrls.local[0],
    server,
    async runClient() {
      const client = run("client.js");
      if ((await client.exitCode()) !== 0) throw new Error(`client.js failed:\n${client.output()}`);
    },
    close: () => Promise.all([vite?.close(), server.stop()]),
  };
}

async function servePage(folder, port) {
  const isOwn = (id) => id.startsWith(folder) && !id.includes("node_modules") && !id.includes("/.cache/");
  const movePort = { name: "port", transform: (code, id) => (isOwn(id) ? code.replaceAll(USUAL_PORT, port) : null) };
  const vite = await createServer({
    configFile: false,
    root: folder,
    cacheDir: join(folder, ".cache"),
    logLevel: "warn",
    plugins: port === USUAL_PORT ? [] : [movePort],
    server: { host: "127.0.0.1", fs: { allow: [folder, join(import.meta.dirname, "../../dist")] } },
  });
  return vite.listen();
}
