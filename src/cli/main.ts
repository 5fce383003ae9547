#!/usr/bin/env node
import { addBake } from "./commands/bake.ts";
import { addInspect } from "./commands/inspect.ts";
import { addPose } from "./commands/pose.ts";
import { addReplay } from "./commands/replay.ts";
import { addServe } from "./commands/serve.ts";
import { createProgram, run } from "./program.ts";

const program = createProgram();
addServe(program);
addInspect(program);
addBake(program);
addPose(program);
addReplay(program);
await run(program);
