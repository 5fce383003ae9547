import { createHash, randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { quote } from "../../base/errors.ts";
import { KEY_PATTERN, KEY_PREFIX } from "../ws/framing.ts";
import { isOriginAllowed } from "./origins.ts";
import type { Reporter } from "./reporter.ts";
import type { Settings } from "./settings.ts";

export interface Refusal {
  /** A client that is "refused" stays away. After "failed" it tries again. */
  kind: "refused" | "failed";
  reason: string;
}

export function offeredProtocols(request: IncomingMessage): string[] {
  return (request.headers["sec-websocket-protocol"] ?? "").split(",").map((name) => name.trim());
}

/** The request's client id, or why it gets none. Never rejects. */
export async function admit(
  request: IncomingMessage,
  settings: Settings,
  reporter: Reporter,
): Promise<string | Refusal> {
  let asking = "origins";
  let timer: NodeJS.Timeout | undefined;
  try {
    if (!isOriginAllowed(request, settings.origins)) {
      return { kind: "refused", reason: `origins does not allow ${quote(request.headers.origin ?? "")}` };
    }
    if (!settings.identify) return anonymousId(request);
    asking = "identify";
    const overdue = new Promise<never>((_, reject) => {
      const giveUp = () => reject(new Error(`it gave no answer within ${settings.timeout} s`));
      timer = setTimeout(giveUp, settings.timeout * 1000).unref();
    });
    const identity = await Promise.race([settings.identify(request, anonymousId(request)), overdue]);
    if (!identity) return { kind: "refused", reason: "not allowed" };
    if (typeof identity === "string") return identity;
    if (typeof identity.deny === "string") return { kind: "refused", reason: identity.deny };
    throw new Error("it must return a string, { deny } or undefined");
  } catch (cause) {
    reporter.failed(asking, cause);
    return { kind: "failed", reason: "the server could not check this client" };
  } finally {
    clearTimeout(timer);
  }
}

/** A hash of the key: the id can be shown to all, and the server needs no memory to give it again after a restart. */
function anonymousId(request: IncomingMessage): string {
  const offered = offeredProtocols(request).find((name) => name.startsWith(KEY_PREFIX));
  const key = offered?.slice(KEY_PREFIX.length) ?? "";
  const hash = createHash("sha256").update(KEY_PATTERN.test(key) ? key : randomUUID());
  return hash.digest().subarray(0, 16).toString("base64url");
}
