import type { IncomingMessage } from "node:http";
import { quote } from "../../base/errors.ts";
import { anonymousId, IDENTIFY_FAILED, type Refusal, verdictOf } from "../identity.ts";
import type { Reporter } from "../reporter.ts";
import { KEY_PREFIX } from "../ws/framing.ts";
import { isOriginAllowed } from "./origins.ts";
import type { Settings } from "./settings.ts";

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
    const offered = offeredProtocols(request).find((name) => name.startsWith(KEY_PREFIX));
    const anonymous = anonymousId(offered?.slice(KEY_PREFIX.length));
    if (!settings.identify) return anonymous;
    asking = "identify";
    const overdue = new Promise<never>((_, reject) => {
      const giveUp = () => reject(new Error(`it gave no answer within ${settings.timeout} s`));
      timer = setTimeout(giveUp, settings.timeout * 1000).unref();
    });
    return verdictOf(await Promise.race([settings.identify(request, anonymous), overdue]));
  } catch (cause) {
    reporter.failed(asking, cause);
    return IDENTIFY_FAILED;
  } finally {
    clearTimeout(timer);
  }
}
