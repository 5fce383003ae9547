import { once } from "node:events";
import { expect, test } from "vitest";
import { Receiver } from "ws";
import { binaryFrame } from "../../dist/transports/ws-server/frame.js";

test.each([1, 125, 126, 65_535, 65_536, 200_000])("ws reads back a frame of %i bytes", async (length) => {
  const packet = Uint8Array.from({ length }, (_, i) => i * 7);
  const receiver = new Receiver();
  const received = once(receiver, "message");
  receiver.write(binaryFrame(packet));
  const [message, isBinary] = await received;
  expect([message.equals(packet), isBinary]).toEqual([true, true]);
});
