import { fileURLToPath } from "node:url";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { hasChromium, launchChromium, openPage } from "../support/chromium.js";
import { httpUrl, startServer } from "./support/sockets.js";
import { until } from "./support/world.js";

async function bundle() {
  const entry = fileURLToPath(new URL("support/page.js", import.meta.url));
  const warnings = [];
  const [{ output }] = await build({
    configFile: false,
    logLevel: "silent",
    build: {
      write: false,
      lib: { entry, formats: ["es"] },
      rolldownOptions: { onwarn: (warning) => warnings.push(warning) },
    },
  });
  return { code: output[0].code, warnings };
}

test("the clients bundle for a page with no server code", async () => {
  const { code, warnings } = await bundle();
  expect(warnings).toEqual([]);
  expect(code).toContain("__playhead");
  expect(code).not.toMatch(/redis\.call|pino|WebSocketServer/);
});

test.skipIf(!hasChromium)("a page connects by a path on its own server, and comes back after a drop", async () => {
  const { code } = await bundle();
  const sockets = [];
  const { url, walk } = await startServer({
    onJoin: (_, request) => sockets.push(request.socket),
    onRequest(request, response) {
      const isScript = request.url === "/page.js";
      response.setHeader("content-type", isScript ? "text/javascript" : "text/html");
      response.end(isScript ? code : '<script type="module" src="/page.js"></script>');
    },
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, httpUrl(url, "/"));
  const view = () => page.evaluate(() => window.view());
  await until(async () => (await view()).playback === walk.id);
  const before = await view();
  sockets[0].destroy();
  walk.setSpeed(2);
  await until(async () => (await view()).speed === 2);
  expect([await view(), errors]).toEqual([{ ...before, speed: 2 }, []]);
});
