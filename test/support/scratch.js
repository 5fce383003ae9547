import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PlayheadError } from "playhead";
import { expect, onTestFinished } from "vitest";

/** A folder that holds `files` and lasts for this test. Returns a function from names in it to paths. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "playhead-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name = "") => join(folder, name);
}

/** An HTTP server on loopback that lasts for this test. Resolves to its address. */
export async function httpServer(onRequest) {
  const server = createServer(onRequest);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Expects a PlayheadError of one line, with this code and each of these parts in its message. */
export async function expectRefusal(promise, code, ...parts) {
  const error = await promise.then(
    () => "no refusal",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(PlayheadError);
  for (const part of parts) expect(error.message).toMatch(part);
  expect(error.message).not.toMatch(/\p{Cc}/u);
  expect(error.code).toBe(code);
}
