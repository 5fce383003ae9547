import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Object3D } from "three";
import { checkOptionNames } from "../../base/options.ts";
import type { Clip, Humanoid } from "../../pose/index.ts";
import type { Replica } from "../../replica/replica.ts";
import type { LocalHost, ReplicaHost } from "../../replica/types.ts";
import { type ThreeEvaluator, threeEvaluator } from "../three/index.ts";
import { useDriver } from "./provider.ts";
import { useEvaluator } from "./use-evaluator.ts";
import { useStableRoles } from "./use-stable-roles.ts";

/** How a host's object is animated. */
export interface HostOptions {
  /** As for `threeEvaluator`. Default false. */
  direct?: boolean;
  /** As for `threeEvaluator`. It may be a new object on every render. */
  humanoid?: Humanoid | false;
  /** Makes the evaluator in place of `threeEvaluator`, as for a VRM. Keep it the same from render to render. */
  evaluator?: (object: Object3D) => ThreeEvaluator;
}

/** How one of the authority's hosts is shown. */
export interface NetworkedHostOptions extends HostOptions {
  /** The host's own view delay in place of the replica's, for as long as it is given. A change is eased. */
  viewDelay?: number;
}

const HOST_OPTIONS = ["direct", "humanoid", "evaluator"] as const;

/** A host, and the way to give it a mesh. */
export interface HostBinding<Host> {
  /** Takes commands, such as `play`. */
  host: Host;
  /** Goes on the model, or on a group that holds it. That group may get another model at any time. */
  ref: (object: Object3D | null) => void;
}

/**
 * Shows one of the authority's hosts on an object. Its playbacks run on while the component is suspended or unmounted.
 *
 * @example
 * ```jsx
 * const { host, ref } = useHost(id);
 * return <primitive ref={ref} object={scene} onClick={() => host.play("wave")} />;
 * ```
 */
export function useHost(id: string, options: NetworkedHostOptions = {}): HostBinding<ReplicaHost<Clip>> {
  checkOptionNames(options, "useHost", [...HOST_OPTIONS, "viewDelay"]);
  const driver = useDriver("useHost");
  const host = useMemo(() => driver.replica.host(id), [driver, id]);
  const { viewDelay } = options;
  useEffect(() => {
    if (viewDelay === undefined) return;
    host.setViewDelay(viewDelay);
    return () => host.setViewDelay(undefined);
  }, [host, viewDelay]);
  return { host, ref: useEvaluator(driver, host, useFactory(options)) };
}

/**
 * A host on this machine alone, which lives as long as the component. It is undefined during the first render.
 *
 * @example
 * ```jsx
 * const { host, ref } = useLocalHost();
 * useEffect(() => void host?.play(clip, { loop: true, fadeIn: 0.2, restart: false }), [host, clip]);
 * return <primitive ref={ref} object={scene} />;
 * ```
 */
export function useLocalHost(options: HostOptions = {}): HostBinding<LocalHost<Clip> | undefined> {
  checkOptionNames(options, "useLocalHost", HOST_OPTIONS);
  const driver = useDriver("useLocalHost");
  const host = useSpawned(driver.replica);
  return { host, ref: useEvaluator(driver, host, useFactory(options)) };
}

/** The same function for as long as the options mean the same. */
function useFactory(options: HostOptions): (object: Object3D) => ThreeEvaluator {
  const { direct, evaluator } = options;
  const humanoid = useStableRoles(options.humanoid);
  const factory = useCallback((object: Object3D) => threeEvaluator(object, { direct, humanoid }), [direct, humanoid]);
  return evaluator ?? factory;
}

interface Spawned {
  replica: Replica<Clip>;
  host: LocalHost<Clip>;
  isWanted: boolean;
}

let spawns = 0;

/** Spawns in an effect, since React may throw a render away and never clean up after it. */
function useSpawned(replica: Replica<Clip>): LocalHost<Clip> | undefined {
  const [shown, show] = useState<Spawned>();
  const latest = useRef<Spawned>(undefined);
  useEffect(() => {
    if (latest.current?.replica !== replica) {
      latest.current = { replica, host: replica.spawn(`react-local-${++spawns}`), isWanted: true };
    }
    const spawned = latest.current;
    spawned.isWanted = true;
    show(spawned);
    return () => {
      spawned.isWanted = false;
      // StrictMode and hot reloading run the effect again at once, and other effects still hold this host.
      queueMicrotask(() => {
        if (spawned.isWanted) return;
        if (latest.current === spawned) latest.current = undefined;
        show((current) => (current === spawned ? undefined : current));
        if (spawned.host.inView) spawned.host.destroy();
      });
    };
  }, [replica]);
  return shown?.replica === replica ? shown.host : undefined;
}
