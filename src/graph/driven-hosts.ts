import type { Host } from "../index.ts";
import type { Driver } from "./types.ts";

/** The driver that was last used on each host, for the inspector. */
export const driverOfHost = new WeakMap<Host, Driver<unknown>>();
