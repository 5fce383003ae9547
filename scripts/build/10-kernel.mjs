// Compiles the pose kernel and inlines it as base64, so that users need no loader. The build for shared memory is a
// module of its own, which only `playhead/workers` imports.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

const FOLDER = "src/pose/kernel";
const FLAGS =
  "-O3 --noAssert --runtime stub --enable simd --importMemory --noExportMemory --initialMemory 1 --maximumMemory 16384";

await build("index.ts", "binary", FLAGS);
await build("threads.ts", "shared-binary", `${FLAGS} --enable threads --sharedMemory`);

async function build(entry, name, flags) {
  let binary;
  const { error } = await asc.main([`${FOLDER}/assembly/${entry}`, "--outFile", "kernel.wasm", ...flags.split(" ")], {
    stderr: process.stderr,
    writeFile(_name, contents) {
      binary = contents;
    },
  });
  if (error) throw error;
  const base64 = Buffer.from(binary).toString("base64");
  const source = `// Made by scripts/build/10-kernel.mjs from assembly/${entry}.\nexport const binary: string = "${base64}";\n`;
  writeFileSync(`${FOLDER}/${name}.generated.ts`, source);
}
