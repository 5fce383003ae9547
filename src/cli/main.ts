#!/usr/bin/env node
import { addBake } from "./commands/bake.ts";
import { addInspect } from "./commands/inspect.ts";
import { addPose } from "./commands/pose.ts";
import { createProgram, run } from "./program.ts";

const program = createProgram();
addInspect(program);
addBake(program);
addPose(program);
await run(program);
