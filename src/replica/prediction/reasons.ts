import type { RefusalReason } from "../../wire/types.ts";

const MEANINGS: Record<RefusalReason, string> = {
  denied: "the authority does not allow it, and gave no reason",
  "not-owner": "this client does not own the host",
  "unknown-clip": "the authority has no such clip or version",
  "host-missing": "there is no such host, or this client may not see it",
  destroyed: "the host was destroyed before the request arrived",
  timeout: "the authority did not answer in time",
  "rate-limited": "this client has sent too many requests",
  stale: "the playback had been stopped or replaced by then",
  "outside-window": "the playback was not at that marker",
  "unknown-marker": "the clip has no claim marker of that name",
  duplicate: "it was claimed already, and counts only once",
};

/** Why something was refused, in words: the authority's own, or else what the reason's code means. */
export function describeRefusal({ reason, detail }: { reason: RefusalReason; detail?: string | undefined }): string {
  return detail || MEANINGS[reason];
}
