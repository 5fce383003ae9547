import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Real model files live beside the checkout, not in it. Suites that need them use `describe.skipIf(!hasModels)`. */
export const modelsDir = fileURLToPath(new URL("../../../shared/models/", import.meta.url));
export const hasModels = existsSync(modelsDir);
