// Builds the demo into dist/demo.
import { mkdirSync, writeFileSync } from "node:fs";
import { runnerImport } from "vite";

const { module: humanoid } = await runnerImport("./demo/humanoid/index.ts");
mkdirSync("dist/demo", { recursive: true });
writeFileSync("dist/demo/humanoid.glb", await humanoid.makeHumanoid());
writeFileSync("dist/demo/humanoid-armour.glb", await humanoid.makeHumanoid({ look: "armour", motions: [] }));
