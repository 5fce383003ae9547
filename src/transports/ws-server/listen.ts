import { once } from "node:events";
import type { Server } from "node:http";
import { describeCause, PlayheadError, printable } from "../../base/errors.ts";

/** Resolves once the server listens, or rejects with one line that says why it cannot. */
export async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const where = `${port} on ${printable(host)}`;
    if ((cause as NodeJS.ErrnoException).code === "EADDRINUSE") {
      const advice = "Stop what uses it, or choose another port (0 picks a free one).";
      throw new PlayheadError("port-in-use", `Port ${where} is already in use. ${advice}`, { cause });
    }
    const message = `Cannot listen at port ${where} (${describeCause(cause)}). Choose another host or port.`;
    throw new PlayheadError("listen-failed", message, { cause });
  }
}
