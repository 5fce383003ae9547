// Runs the code of the manual's pages on evaluators and on clips from plain data, as it stands there.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Replica } from "playhead";
import { expect, onTestFinished, test } from "vitest";

function importBlock(page, index, ending = "") {
  const blocks = Array.from(readFileSync(`docs/${page}`, "utf8").matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
  mkdirSync(".cache", { recursive: true });
  const folder = mkdtempSync(resolve(".cache/manual-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "block.js"), blocks[index] + ending);
  return import(join(folder, "block.js"));
}

async function updateAt(replica, clock, time) {
  clock.time = time;
  replica.update();
  await new Promise((done) => setTimeout(done));
  replica.update();
}

test("the sprite evaluator walks, slashes and walks on", async () => {
  const { start, spriteEvaluator } = await importBlock("own-evaluator.md", 0);
  const clock = { time: 0 };
  let shown;
  const sprite = {
    sheet: { rows: 2 },
    show(...cell) {
      shown = cell;
    },
  };
  const { replica, attack } = start(sprite, () => clock.time);
  const cellAt = (time) => updateAt(replica, clock, time).then(() => shown);
  await cellAt(0);
  expect(await cellAt(1.05)).toEqual([0, 2]);
  attack();
  await cellAt(1.05);
  expect([await cellAt(1.4), await cellAt(1.75)]).toEqual([
    [1, 3],
    [0, 1],
  ]);
  expect(spriteEvaluator({ sheet: { rows: 1 } }).check({ row: 1 })).toMatch(/no row 1/);
});

test("the matrix evaluator raises the gate that is made from plain data", async () => {
  const { matrixEvaluator } = await importBlock("own-evaluator.md", 1);
  const { model } = await importBlock("clips-from-code.md", 1, "export { model };");
  const [clock, heights] = [{ time: 0 }, []];
  const replica = new Replica({ catalog: model.catalog, load: model.load, nowSeconds: () => clock.time });
  const gate = replica.spawn("gate");
  gate.attach(matrixEvaluator(model.skeleton, (node, matrix) => heights.splice(node, 1, matrix[13])));
  gate.play("raise");
  for (const time of [0, 1]) await updateAt(replica, clock, time);
  expect(heights).toEqual([0, 1.5]);
});
