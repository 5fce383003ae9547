#!/usr/bin/env node
import { createProgram, run } from "./program.ts";

const program = createProgram();
await run(program);
