import { Pose, type Skeleton } from "playhead/pose";

/** The turn about Y, in radians, that makes a humanoid face +Z. A VRM 0.x faces the other way. 0 for no humanoid. */
export function turnToFront(skeleton: Skeleton): number {
  if (!skeleton.humanoid) return 0;
  const pose = new Pose(skeleton);
  const [left, right] = ["@leftUpperLeg", "@rightUpperLeg"].map((role) => pose.worldMatrix(role).slice(12));
  const quarterTurn = Math.PI / 2;
  // Legs that stand a little askew are no reason to turn.
  return Math.round(Math.atan2(left[2] - right[2], left[0] - right[0]) / quarterTurn) * quarterTurn;
}
