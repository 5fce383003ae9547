import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { makeGlb } from "../gltf/make-gltf.js";
import { scratch } from "../support/scratch.js";
import { playhead, runNode } from "./run.js";

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
const ODD = ['"; throw 1; //', "__proto__", "constructor", "1H Chop", "7", "*/ `\\\n\u2028</script>", "épée"];
const marked = (name, ...markers) => ({ name, extras: { markers: markers.map((name) => ({ name, time: 0 })) } });

const START = `import type { AuthorityHost, Host, MarkerEvent, ReplicaHost } from "playhead";
import { type ClipName, clips, type MarkerName, markers, typed } from "./names.js";
declare const server: AuthorityHost, client: ReplicaHost<unknown>, event: MarkerEvent, text: string;
`;
const RIGHT = `server.play(clips.attack).inWindow(markers.attack.hit);
server.play(text).inWindow("anything");
client.play("published later");
typed(server).play("1H Chop", { loop: true }).stop();
typed(server).destroy();
typed(client).play("attack", { local: true }).claim("hit", { target: 1 });
typed(client).queue("attack").claim(event);
typed(client).track("base")?.inWindow("step");
typed(client).play("move").inWindow("step");
typed(event).name === "hit";
const host: Host = typed(server), again: ReplicaHost<unknown> = typed(client);
const clip: ClipName = "walk", marker: MarkerName<"walk"> = "step";
`;
const WRONG = `server.play(clips.atack);
server.play("attack").inWindow(markers.attack.step);
typed(server).play("atack");
typed(server).queue("atack");
typed(server).play("attack", { lop: true });
typed(server).play("attack").inWindow("step");
typed(client).play("attack").claim("hti");
typed(client).track("base")?.claim("hti");
typed(event).name === "hti";
const clip: ClipName = "wlak";
const marker: MarkerName<"walk"> = "hit";
`;

test("a wrong clip or marker name fails to compile, plain strings do not, and odd names stay text", async () => {
  const at = scratch({
    "hero.glb": makeGlb({
      clips: [marked("attack", "hit", "hit"), marked("walk", "step"), ...ODD.map((name) => marked(name, name))],
    }),
    "markers.json": '{"blendSpaces":{"move":{"points":[{"clip":"walk","at":[0]}]}}}',
    "src/right.ts": START + RIGHT,
    "src/wrong.ts": START + WRONG,
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({
      compilerOptions: { strict: true, module: "nodenext", target: "es2022", types: [], skipLibCheck: true },
    }),
  });
  mkdirSync(at("node_modules"));
  symlinkSync(fileURLToPath(new URL("../..", import.meta.url)), at("node_modules/playhead"), "junction");
  expect(
    (await playhead(at(), "bake", "hero.glb", "-o", "public", "-m", "markers.json", "--names", "src/names.ts")).code,
  ).toBe(0);

  const { stdout } = await runNode(at(), tsc, "--pretty", "false");
  const failing = new Set(stdout.match(/^\S+?\(\d+/gm));
  expect([...failing], stdout).toEqual(
    WRONG.trim()
      .split("\n")
      .map((_, i) => `src/wrong.ts(${i + 4}`),
  );

  const script = `import(${JSON.stringify(pathToFileURL(at("src/names.js")))}).then((names) => console.log(JSON.stringify(names)))`;
  const { clips, markers } = JSON.parse((await runNode(at(), "-e", script)).stdout);
  for (const name of ODD) expect([clips[name], Object.entries(markers[name])]).toEqual([name, [[name, name]]]);
});
