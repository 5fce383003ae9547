import { useMemo } from "react";
import type { Humanoid } from "../../pose/index.ts";

/** The same object for as long as the roles are equal, so that one written inline costs no new evaluator. */
export function useStableRoles(humanoid: Humanoid | false | undefined): Humanoid | false | undefined {
  const text: string | undefined = JSON.stringify(humanoid);
  return useMemo(() => (text === undefined ? undefined : JSON.parse(text)), [text]);
}
