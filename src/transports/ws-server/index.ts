export type { Identity } from "../identity.ts";
export { registerMetrics } from "./metrics.ts";
export { serve } from "./serve.ts";
export type { LeaveReason, ServeOptions, Server } from "./types.ts";
