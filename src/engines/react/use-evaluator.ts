import { useMemo } from "react";
import type { Object3D } from "three";
import type { Clip } from "../../pose/index.ts";
import type { Evaluator } from "../../presenter/types.ts";
import type { ReplicaHost } from "../../replica/types.ts";
import type { ThreeEvaluator } from "../three/index.ts";
import type { Driver } from "./driver.ts";
import { ModelWatch } from "./model-watch.ts";

/** A ref that keeps the host attached to whichever object React gives it, and to the model in that. */
export function useEvaluator(
  driver: Driver,
  host: ReplicaHost<Clip> | undefined,
  makeEvaluator: (object: Object3D) => ThreeEvaluator,
): (object: Object3D | null) => void {
  return useMemo(() => {
    let release: (() => void) | undefined;
    return (object) => {
      release?.();
      release = undefined;
      if (!host || !object) return;
      const attachAnew = () => attach(driver, host, makeEvaluator(object));
      const watch = new ModelWatch(object);
      let detach = attachAnew();
      const stopWatching = driver.beforeUpdate(() => {
        if (!watch.hasChanged()) return;
        detach();
        detach = attachAnew();
      });
      release = () => {
        stopWatching();
        detach();
      };
    };
  }, [driver, host, makeEvaluator]);
}

/** Returns the function that detaches the evaluator, and disposes of it. */
export function attach(driver: Driver, host: ReplicaHost<Clip>, evaluator: ThreeEvaluator): () => void {
  const attached = onChange(evaluator, () => driver.requestFrame());
  host.attach(attached);
  return () => {
    host.detach(attached);
    evaluator.dispose();
  };
}

/** The same evaluator, which also says when it was given other layers than the last time. */
function onChange(evaluator: ThreeEvaluator, changed: () => void): Evaluator<Clip> {
  /** For each layer, the fields that its pose depends on. */
  const last: unknown[] = [];
  let count = 0;
  let isSame = true;
  function compare(field: unknown): void {
    isSame &&= last[count] === field;
    last[count++] = field;
  }
  return {
    key: evaluator.key,
    check: evaluator.check.bind(evaluator),
    checkMask: evaluator.checkMask.bind(evaluator),
    describe: evaluator.describe.bind(evaluator),
    repeat: evaluator.repeat?.bind(evaluator),
    present(layers) {
      evaluator.present(layers);
      count = 0;
      isSame = true;
      for (let i = 0; i < layers.length; i++) {
        const { content, time, weight, target } = layers[i];
        compare(content);
        compare(weight);
        // A control has a target, and a time that runs on to no effect.
        if (target) target.forEach(compare);
        else compare(time);
      }
      if (!isSame || count !== last.length) changed();
      last.length = count;
    },
  };
}
