// Compiles the pose kernel and inlines it, so that users need no loader. It is in hex, where repeated bytes stay repeated
// text, which gzip finds; base64 hides them. The build for shared memory is a module of its own, which only
// `playhead/workers` imports.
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
  const hex = Buffer.from(binary).toString("hex");
  const source = `// Made by scripts/build/10-kernel.mjs from assembly/${entry}.\nexport const hex: string = "${hex}";\n`;
  writeFileSync(`${FOLDER}/${name}.generated.ts`, source);
}
