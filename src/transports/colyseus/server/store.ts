import { randomKey } from "../../key.ts";
import type { RedisClient } from "./types.ts";

// A room is one Redis hash. Each step is one script, so no other copy of the room can come between its check and its
// write. `generation` grows with each new holder and is the fence; `lease` only says when to stop waiting for a holder.

/** A restore cannot renew the lease while it runs, so the first lease is longer by this much, several times what it takes. */
const RESTORE_MS_PER_BYTE = 0.002;

const PRELUDE = `
local key, holder, lease, keepFor, generation = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = tonumber(redis.call("HGET", key, "generation")) or 0
local function hold()
  redis.call("HSET", key, "generation", generation, "holder", holder, "lease", now + lease)
  redis.call("PEXPIRE", key, math.max(keepFor, lease))
end`;

const CLAIM = `${PRELUDE}
local held = tonumber(redis.call("HGET", key, "lease")) or 0
if held > now then return {0, held} end
generation = stored + 1
local bytes = redis.call("HSTRLEN", key, "latest") + redis.call("HSTRLEN", key, "previous")
lease = lease + math.ceil(bytes * ${RESTORE_MS_PER_BYTE})
hold()
return {generation, 0, redis.call("HGET", key, "latest"), redis.call("HGET", key, "previous")}`;

// Only a higher generation means that someone took over. A lower one means that Redis lost data. So does ours under
// another's name: that copy began from what was left, so the one that has the world steps over it.
const asHolder = (body: string) => `${PRELUDE}
local isOurs = redis.call("HGET", key, "holder") == holder
if isOurs then generation = stored
elseif stored > generation then return 0
elseif stored == generation then generation = stored + 1 end
local function move(from, to)
  local value = redis.call("HGET", key, from)
  if value then
    redis.call("HSET", key, to, value)
    redis.call("HDEL", key, from)
  end
end
hold()
${body}
return isOurs and 1 or 2`;

const STEPS = {
  renew: asHolder(""),
  save: asHolder('move("latest", "previous") redis.call("HSET", key, "latest", ARGV[5])'),
  setAside: asHolder('move(ARGV[5], "damaged-" .. ARGV[5])'),
  forget: asHolder('redis.call("HDEL", key, "latest", "previous", "damaged-latest", "damaged-previous")'),
  release: asHolder('redis.call("HSET", key, "lease", 0)'),
};

export type Step = keyof typeof STEPS;
const RESULTS = ["fenced", "done", "done-after-loss"] as const;

export type Saves = Record<"latest" | "previous", Uint8Array | null>;
type Claim = { heldUntil: number } | { saves: Saves };

/** One copy of a room's hold on its saves in Redis. */
export class Store {
  readonly key: string;
  /** The seconds for which the room may be too busy to renew its lease, as while it makes a save. Added to each lease. */
  busyFor = 0;
  readonly #redis: { evalBuffer: RedisClient["eval"] };
  readonly #holder = randomKey();
  readonly #lease: number;
  readonly #keepFor: number;
  #generation = 0;

  constructor(redis: RedisClient, roomName: string, key: string, lease: number, keepFor: number) {
    this.key = `playhead:1:${encodeURIComponent(roomName)}:${key}`;
    this.#redis = redis as RedisClient & { evalBuffer: RedisClient["eval"] };
    this.#lease = lease;
    this.#keepFor = keepFor;
  }

  ping(): Promise<unknown> {
    return this.#run("return 1");
  }

  /** Becomes the holder, unless another's lease is still running. */
  async claim(): Promise<Claim> {
    type Reply = [number, number, Uint8Array | null, Uint8Array | null];
    const [generation, heldUntil, latest, previous] = (await this.#run(CLAIM)) as Reply;
    this.#generation = generation;
    return generation === 0 ? { heldUntil } : { saves: { latest, previous } };
  }

  /** Does nothing if another copy has claimed the room since this one did. */
  async step(step: Step, value: Uint8Array | string = ""): Promise<(typeof RESULTS)[number]> {
    // ioredis would turn any other array of bytes into text.
    const argument = typeof value === "string" ? value : Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    return RESULTS[(await this.#run(STEPS[step], argument as string)) as number];
  }

  async #run(script: string, value = ""): Promise<unknown> {
    const [lease, keepFor] = [this.#lease + this.busyFor, this.#keepFor].map((seconds) => Math.ceil(seconds * 1000));
    // Not `callBuffer`, which ioredis's `enableAutoPipelining` breaks.
    return this.#redis.evalBuffer(script, 1, this.key, this.#holder, lease, keepFor, this.#generation, value);
  }
}

/** ioredis holds commands while Redis is down, for ever if it is told to. */
export function inTime<T>(answer: Promise<T>, seconds: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Redis gave no answer within ${seconds} s`)), seconds * 1000);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
