import { FRAMES_MISSING } from "../replica/context.ts";
import type { Replica } from "../replica/replica.ts";
import type { Channel, Link } from "../wire/types.ts";

/**
 * Connects the replica, and sends its commands while it gets no `update()`. A game that stops its character as the tab
 * hides would otherwise leave it running on every other screen.
 */
export function connectWithTimer<Content>(replica: Replica<Content>, channel: Channel): Link {
  const link = replica.connect(channel);
  const { connection } = replica;
  const timer = setInterval(() => connection?.sendWithoutFrames(), FRAMES_MISSING * 1000);
  return {
    receive: link.receive,
    close() {
      clearInterval(timer);
      link.close();
    },
  };
}
