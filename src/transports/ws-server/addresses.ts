import { BlockList, isIPv4 } from "node:net";

/** Loopback and private networks. A proxy there brings all clients under its own address. */
const PRIVATE = new BlockList();
for (const range of [
  "127.0.0.0/8",
  "10.0.0.0/8",
  "172.16.0.0/12",
  "192.168.0.0/16",
  "100.64.0.0/10",
  "169.254.0.0/16",
]) {
  const [network, bits] = range.split("/");
  PRIVATE.addSubnet(network, Number(bits));
}
PRIVATE.addAddress("::1", "ipv6");
PRIVATE.addSubnet("fc00::", 7, "ipv6");
PRIVATE.addSubnet("fe80::", 10, "ipv6");

/** A connection counts for at least this long, so that opening and closing in a loop is bounded too. */
const LEAST_HOLD_MS = 10_000;

/** Counts the connections from each public address, so that one machine cannot fill a server. */
export class AddressQuota {
  readonly #counts = new Map<string, number>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** Counts a connection, and returns the function to call at its end. Undefined if the address has too many. */
  take(address: string | undefined): (() => void) | undefined {
    const key = address && subscriberOf(address);
    if (!key) return () => {};
    if ((this.#counts.get(key) ?? 0) >= this.#most) return undefined;
    this.#add(key, 1);
    const heldUntil = performance.now() + LEAST_HOLD_MS;
    return () => setTimeout(() => this.#add(key, -1), Math.max(0, heldUntil - performance.now())).unref();
  }

  #add(key: string, change: number): void {
    const count = (this.#counts.get(key) ?? 0) + change;
    if (count > 0) this.#counts.set(key, count);
    else this.#counts.delete(key);
  }
}

/** An IPv4 address, or the /64 of an IPv6 one, since a subscriber has all of that. Undefined if it is not public. */
function subscriberOf(given: string): string | undefined {
  const address = given.replace(/^::ffff:(?=\d+\.)|%.*/g, "");
  if (isIPv4(address)) return PRIVATE.check(address) ? undefined : address;
  if (PRIVATE.check(address, "ipv6")) return undefined;
  const [head, tail = []] = address.split("::").map((part) => part.split(":").filter(Boolean));
  const zeros = new Array(8 - head.length - tail.length).fill("0");
  return [...head, ...zeros, ...tail].slice(0, 4).join(":");
}
