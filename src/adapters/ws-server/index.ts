export type { Identity } from "../identity.ts";
export type { Logger } from "../reporter.ts";
export { type MetricsRegistry, registerMetrics } from "./metrics.ts";
export { serve } from "./serve.ts";
export type { LeaveReason, ServeOptions, Server } from "./types.ts";
