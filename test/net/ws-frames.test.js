import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { writeFrame } from "../../src/transports/ws-server/frames.ts";

test.each([
  ["a socket has yet to send", true, false],
  ["another kind of stream has passed on", false, true],
])("a frame that %s is not used again", (_, isSocket, isDoneAtOnce) => {
  const frames = [];
  const write = (frame, _encoding, done) => {
    frames.push(frame);
    if (isDoneAtOnce) done();
  };
  for (const byte of [1, 2]) writeFrame(new Writable({ write }), isSocket, Uint8Array.of(byte));
  expect(frames.map((frame) => [...frame])).toEqual([
    [0x82, 1, 1],
    [0x82, 1, 2],
  ]);
});
