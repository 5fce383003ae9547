import { createContext, createElement, type ReactNode, useContext, useEffect, useMemo } from "react";
import { badArgument } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";
import type { Clip } from "../../pose/index.ts";
import type { Replica } from "../../replica/replica.ts";
import { Driver } from "./driver.ts";

const DriverContext = /* @__PURE__ */ createContext<Driver | undefined>(undefined);

/** The props of {@link PlayheadProvider}. */
export interface PlayheadProviderProps {
  /** Yours to make, connect and dispose. Keep it the same from render to render. */
  replica: Replica<Clip>;
  /** The replica's view delay, for as long as it is given. A change is eased. */
  viewDelay?: number;
  /** The components that use the hooks. */
  children?: ReactNode;
}

/**
 * Gives the hooks below it a replica, and calls its `update()` before every frame. It may stand inside the Canvas, or
 * around it, so that the page's own components can use the hooks too.
 */
export function PlayheadProvider({ replica, viewDelay, children }: PlayheadProviderProps): ReactNode {
  if (typeof replica?.connect !== "function") throw badArgument("The prop replica", "a Replica", replica);
  const driver = useMemo(() => new Driver(replica), [replica]);
  useEffect(() => {
    if (viewDelay === undefined) return;
    const before = replica.viewDelay;
    replica.setViewDelay(viewDelay);
    return () => replica.setViewDelay(before);
  }, [replica, viewDelay]);
  useEffect(() => driver.start(), [driver]);
  return createElement(DriverContext.Provider, { value: driver }, children);
}

/** The replica of the nearest {@link PlayheadProvider}. */
export function useReplica(): Replica<Clip> {
  return useDriver("useReplica").replica;
}

/** @internal */
export function useDriver(hook: string): Driver {
  const driver = useContext(DriverContext);
  if (driver) return driver;
  throw new PlayheadError("no-provider", `${hook} needs a <PlayheadProvider replica={…}> above its component`);
}
