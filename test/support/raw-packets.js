// A client's packets, written by hand from docs/protocol.md, for tests of clients that do not behave.
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const uint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...uint(Math.floor(value / 128))]);
const text = (body) => join(uint(Buffer.byteLength(body)), body);
const section = (tag, ...parts) => join([tag], text(join(...parts)));

/** `header` is the version and the connection's tag. */
export const packet = (header, ...sections) => new Uint8Array(join(header, ...sections));
export const hello = (replica) => section(16, [replica, 0, 0, 0, 0, 0]);
export const ping = () => section(17, [1]);
export const echo = (seconds) => section(18, uint(Math.round(seconds * 1e5)));
/** Of that one packet. */
export const ack = (number) => section(19, uint(number), [1, 1]);
export const requests = (lowestLive, list) => section(20, uint(lowestLive), ...list);

const head = (number, hostId) => join(uint(number), text(hostId), [0, 2]);
export const play = (number, hostId, clip, options = {}, tag = 0) =>
  section(tag, head(number, hostId), text(clip), text(JSON.stringify(options)));
export const queue = (number, hostId, clip, options) => play(number, hostId, clip, options, 1);

/** The number of a packet from the authority, or undefined for one that has none. */
export function numberOf(bytes) {
  let at = 3;
  const readUint = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] % 128) + 128 * readUint());
  readUint();
  while (at < bytes.length) {
    const [tag, length] = [bytes[at++], readUint()];
    if (tag === 3) return readUint();
    at += length;
  }
}
