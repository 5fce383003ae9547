// Does what a new user does: installs the package in an empty folder, and runs what the README shows.
import { execFile } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startApp, startProcess } from "../../scripts/package/app.mjs";
import { copySources, manifest, pack, root } from "../../scripts/package/pack.mjs";
import { expectMovement, freePort } from "../examples/support.js";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";

const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;
const install = (cwd, what) => run(cwd, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", what);

const PAGE = '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="client.js"></script>';
const readme = readFileSync(join(root, "README.md"), "utf8");
const readmeFile = (name) => readme.split(/```js\n|```/).find((block) => block.startsWith(`// ${name}`));

async function gitUrl(scratch) {
  const repository = join(scratch, "repository");
  copySources(repository);
  const git = (...args) => run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Snapshot");
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  ["npm pack", pack],
  ["a git URL", gitUrl],
])("installed from %s", { timeout: 240_000 }, (_, publish) => {
  // Both ways give the same library and pages, so those are run once.
  const isPacked = publish === pack;
  const opensPages = isPacked && hasChromium;
  let scratch;
  let app;
  beforeAll(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "playhead-install-")));
    app = join(scratch, "app");
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), '{ "type": "module" }');
    await install(app, await publish(scratch));
    copyFileSync(join(app, "node_modules/playhead/dist/demo/humanoid.glb"), join(app, "character.glb"));
  }, 900_000);
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));

  test("it brings no engine, and all that needs none can be imported", async () => {
    const engines = Object.keys(manifest.peerDependencies);
    expect(engines.filter((name) => existsSync(join(app, "node_modules", name)))).toEqual([]);
    const subpaths = Object.keys(manifest.exports).filter((path) => !/three|vrm|react|json/.test(path));
    const imports = subpaths.map((path) => `import "playhead${path.slice(1)}";`).join("");
    expect(await run(app, process.execPath, "--input-type=module", "-e", `${imports} console.log("ok")`)).toBe("ok\n");
  });

  test("npx playhead inspect", async () => {
    const { clips } = JSON.parse(await run(app, "npx", "--no", "playhead", "inspect", "character.glb", "--json"));
    expect(clips).toContainEqual(expect.objectContaining({ name: "wave", version: expect.any(String) }));
  });

  test("npx playhead serve", async () => {
    const args = ["--no", "playhead", "serve", "--port", `${await freePort()}`];
    const server = startProcess("npx", args, { cwd: app, detached: true });
    onTestFinished(server.stop);
    const [url] = await server.waitFor(/http:\/\/[\w.]+:\d+(?=\D)/);
    expect(await (await fetch(url)).text()).toMatch(/<script/);
    if (opensPages) await expectCharacter(url);
  });

  test("npx playhead replay", async () => {
    const args = ["--no", "playhead", "replay", join(root, "test/replay/golden/v1.playhead")];
    const server = startProcess("npx", args, { cwd: app, detached: true });
    onTestFinished(server.stop);
    const [url] = await server.waitFor(/http:\S+(?= )/);
    expect(await (await fetch(url)).text()).toMatch(/<script/);
  });

  if (!isPacked) return;
  test("the README's server and client", async () => {
    for (const name of ["server.js", "client.js"]) writeFileSync(join(app, name), readmeFile(name));
    writeFileSync(join(app, "index.html"), /```html\n(.*?)```/s.exec(readme)?.[1] ?? PAGE);
    await install(app, `three@${manifest.devDependencies.three}`);
    const { url, close } = await startApp(app, { port: await freePort() });
    onTestFinished(close);
    expect((await fetch(`${url}client.js`)).status).toBe(200);
    if (opensPages) await expectCharacter(url);
  });
});

async function expectCharacter(url) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, url, { viewport: { width: 480, height: 600 } });
  await expectMovement(page, errors);
}
