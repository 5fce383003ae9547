import type { SkeletonData } from "../../pose/data.ts";

/** What `playhead replay` tells its page. */
export interface Session {
  file: string;
  notices: string[];
  /** Undefined when there is no character to show. */
  skeleton: SkeletonData | undefined;
}
