import type { Skeleton } from "./skeleton.ts";
import { blend } from "./typed/blend.ts";

let locals = new Float32Array(0);

/** The stack's local transforms, on typed arrays. Valid until the next call. */
export function typedLocals({ rest }: Skeleton): Float32Array {
  if (locals.length < rest.length) locals = new Float32Array(rest.length);
  locals.set(rest);
  blend("transforms", locals, rest.length);
  return locals;
}

/** The stack's morph weights. Both paths do these on typed arrays: they are few, and have no hierarchy. */
export function blendMorphs({ restMorphs }: Skeleton, out: Float32Array): void {
  out.set(restMorphs);
  blend("morphs", out, out.length);
}
