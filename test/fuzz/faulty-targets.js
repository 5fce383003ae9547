// Parsers with one bug each, to show that the fuzzer sees it.
import { PlayheadError } from "playhead";
import { mutateBytes } from "./mutate-bytes.mjs";
import { bounded } from "./targets/bounded.mjs";
import { parser } from "./targets/parser.mjs";

const valid = Uint8Array.of(3, 0, 0, 0, 7, 8, 9);
const lengthOf = (bytes) => (bytes.length < 4 ? 0 : Buffer.from(bytes).readUInt32LE());
const faulty = (parse) => parser({ mutate: (draw) => mutateBytes(draw, valid), parse, use() {} });
const kept = [];

export const TARGETS = {
  throws: faulty((bytes) => bytes[3 + lengthOf(bytes)].toFixed()),
  allocates: faulty((bytes) => kept.push(new Uint8Array(lengthOf(bytes) % 2 ** 30))),
  fillsHeap: bounded(faulty((bytes) => lengthOf(bytes) > 3 && kept.push(Array(2e7).fill(0.5)))),
  hidesOverflow: faulty((bytes) => {
    const descend = (depth) => (depth > 0 ? 1 + descend(depth - 1) : 0);
    try {
      descend(lengthOf(bytes));
    } catch (cause) {
      throw new PlayheadError("bad-clip", "It is damaged", { cause });
    }
  }),
  hangs: faulty((bytes) => {
    for (let left = lengthOf(bytes); left !== 0; ) left -= 3;
  }),
  fetches: faulty((bytes) => lengthOf(bytes) > 3 && fetch("data:,x").catch(() => {})),
};
