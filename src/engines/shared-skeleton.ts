import type { SkeletonData } from "../pose/data.ts";
import { Skeleton } from "../pose/skeleton.ts";

const skeletons = new Map<string, WeakRef<Skeleton>>();
const forgetting = new FinalizationRegistry<string>((key) => {
  if (!skeletons.get(key)?.deref()) skeletons.delete(key);
});

/** One skeleton for all clones of a model, so that a clip is bound and packed once for the whole crowd. */
export function sharedSkeleton(data: SkeletonData, joints?: readonly boolean[]): Skeleton {
  const key = JSON.stringify([data, joints]);
  let skeleton = skeletons.get(key)?.deref();
  if (!skeleton) {
    skeleton = new Skeleton(data, joints);
    skeletons.set(key, new WeakRef(skeleton));
    forgetting.register(skeleton, key);
  }
  return skeleton;
}
