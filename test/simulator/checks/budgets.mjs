// What one client costs stays within its budget, whatever it sends. All of it is counted, and nothing timed.
import { census } from "playhead/testing";

/** The defaults of docs/limits.md, for a client with few hosts. */
const BYTE_BURST = 120 * 1024;
const HELD_KIB = 48;
/** In thousands of units: more than the dearest request of these rooms costs. */
const WORK_OVERDRAFT = 8;

/** What is over the budget of one client in what the authority keeps, or undefined. */
export function excessOf(authority) {
  const { earlyKiB, workOverdraft } = census(authority);
  if (earlyKiB > HELD_KIB) return `${earlyKiB} KiB of requests wait for their turn`;
  if (workOverdraft > WORK_OVERDRAFT) return `a client is ${workOverdraft},000 units of work over its budget`;
}

/** Hands over the packet `copies` times at one instant. Returns what is over the budget, or undefined. */
export function excessOfFlood(authority, peer, packet, copies) {
  const countRead = ({ packetsReceived, overBudget }) => packetsReceived - overBudget.droppedPackets;
  const before = countRead(authority.metrics());
  for (let i = 0; i < copies; i++) peer.receive(packet);
  const bytes = (countRead(authority.metrics()) - before) * (Math.min(packet.length, 16_384) + 64);
  return bytes > BYTE_BURST ? `${bytes} bytes of one client's packets were read at once` : undefined;
}

export function checkBudgets(world) {
  let steps = 0;
  const report = (excess) => excess && world.fail("budgets", excess);
  world.on("flood", (peer, packet, copies) => report(excessOfFlood(world.authority, peer, packet, copies)));
  // Only one client hoards, and the others hold next to nothing.
  world.on("step", () => ++steps % 5 === 0 && report(excessOf(world.authority)));
}
