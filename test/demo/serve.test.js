import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { Replica } from "playhead";
import { connect } from "playhead/ws";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { eventually } from "./support.js";

const path = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

function playhead(args, env = {}) {
  const child = spawn(process.execPath, [path("dist/cli/main.js"), ...args], {
    env: { ...process.env, PORT: "0", ...env },
  });
  const run = { child, stdout: "", stderr: "", code: once(child, "close").then(([code]) => code) };
  for (const name of ["stdout", "stderr"])
    child[name].on("data", (text) => Object.assign(run, { [name]: run[name] + text }));
  onTestFinished(() => child.kill());
  return run;
}

async function firstLine(run) {
  await eventually(() => run.stdout + run.stderr).toContain("\n");
  expect(run.stderr).toBe("");
  return run.stdout;
}

test("prints one URL, with all four pages behind it, and stops cleanly", async () => {
  const run = playhead(["serve"]);
  const [, url] = /^Open the demo at (http:\/\/127\.0\.0\.1:\d+\/)\n$/.exec(await firstLine(run));
  for (const page of ["", "lifecycle", "arena", "crowd"])
    expect(await (await fetch(url + page)).text()).toContain("<nav>");
  run.child.kill("SIGTERM");
  expect(await run.code).toBe(0);
});

test.each([[[]], [["--bare"]]])("a port in use is one line (%j)", async (flags) => {
  const taken = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => taken.close());
  await once(taken, "listening");
  const run = playhead(["serve", ...flags], { PORT: String(taken.address().port) });
  expect(await run.code).toBe(1);
  expect(run.stderr).toMatch(new RegExp(`^playhead: Port ${taken.address().port} .*in use.*\n$`));
});

test("a missing file is one line", async () => {
  const run = playhead(["serve", "nowhere.glb"]);
  expect(await run.code).toBe(1);
  expect(run.stderr).toMatch(/^playhead: .*nowhere\.glb.* does not exist.*\n$/);
});

test("a PORT that is no number is refused by name", async () => {
  const run = playhead(["serve"], { PORT: "eighty" });
  expect(await run.code).toBe(2);
  expect(run.stderr).toMatch(/eighty.*PORT.*65535/);
});

test("an empty host is refused, and not taken for every address", async () => {
  const run = playhead(["serve", "--host", ""]);
  expect(await run.code).toBe(2);
  expect(run.stderr).toMatch(/--host.*Give an address/);
});

test("a bare authority serves a baked folder, and gives each client a host", async () => {
  const out = scratch()();
  expect(await playhead(["bake", path("dist/demo/humanoid.glb"), "--out", out]).code).toBe(0);
  const { url } = JSON.parse(await firstLine(playhead(["serve", out, "--bare", "--json"])));

  const replicas = [0, 1].map(() => new Replica({ load: async (clip) => clip }));
  const connections = replicas.map((replica) => connect(replica, url));
  const ticker = setInterval(() => replicas.map((replica) => replica.update()), 16);
  onTestFinished(() => {
    clearInterval(ticker);
    for (const connection of connections) connection.close();
  });
  const id = await connections[0].ready;
  await eventually(() => replicas[0].host(id).owned).toBe(true);
  replicas[0].host(id).play("walk", { loop: true });
  await eventually(() => replicas[1].host(id).track("base")?.clip.name).toBe("walk");
});
