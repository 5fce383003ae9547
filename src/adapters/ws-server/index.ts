export { type MetricsRegistry, registerMetrics } from "./metrics.ts";
export { serve } from "./serve.ts";
export type { Identity, LeaveReason, Logger, ServeOptions, Server } from "./types.ts";
