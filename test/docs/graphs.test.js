// Runs the manual's graphs as they are printed.
import { readFileSync } from "node:fs";
import { defineGraph } from "playhead/graph";
import { TestRoom } from "playhead/testing";
import { expect, test } from "vitest";
import { heroCatalog, STANDING } from "../graph/support.js";

async function play(page, heading) {
  const text = readFileSync(`docs/${page}.md`, "utf8");
  const [, source] = /const graph = (defineGraph\(.*?^\}\));/ms.exec(text.slice(text.indexOf(`# ${heading}`)));
  const graph = new Function("defineGraph", `return ${source}`)(defineGraph);
  const catalog = heroCatalog();
  catalog.publish({ name: "stunned", version: "1", duration: 0.5 });
  const room = new TestRoom({ catalog, authorize: graph.authorize });
  const server = graph.drive(room.authority.spawn("hero", { owner: "ada" }));
  const driver = graph.drive(room.join("ada").replica.host("hero"));
  room.time.every(1 / 60, () => driver.update(STANDING));
  await room.advance(1);
  const after = async (seconds, sender, event) => {
    sender.send(event);
    await room.advance(seconds);
    expect(room.authority.metrics().refusals).toEqual({});
    return `${server.state("base")} ${server.state("arms")}`;
  };
  return { server, driver, after };
}

test("the first example", async () => {
  const { driver, after } = await play("graphs", "Graphs");
  expect([await after(0.2, driver, "jump"), await after(0.5, driver, "attack")]).toEqual(["jump null", "move slash1"]);
});

test("the combo", async () => {
  const { driver, after } = await play("actions", "A combo");
  for (const blow of ["slash1", "slash2", "slash3"]) expect(await after(0.5, driver, "attack")).toBe(`move ${blow}`);
});

test("the death", async () => {
  const { server, driver, after } = await play("actions", "A death");
  expect(await after(0.2, driver, "attack")).toBe("move slash1");
  expect(await after(2, server, "die")).toBe("die null");
  expect(await after(0.2, driver, "attack")).toBe("die null");
  expect(await after(0.2, server, "respawn")).toBe("move null");
});

test("the stun", async () => {
  const { server, driver, after } = await play("actions", "A stun");
  expect(await after(0.2, driver, "attack")).toBe("move slash1");
  expect(await after(1, server, "stun")).toBe("stunned null");
  expect(await after(0.6, driver, "attack")).toBe("move null");
  expect(await after(0.2, driver, "attack")).toBe("move slash1");
});
