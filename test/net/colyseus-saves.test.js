import { setTimeout as sleep } from "node:timers/promises";
import { Catalog } from "playhead";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startRedis } from "../../examples/cluster/processes.mjs";
import { findProgram } from "../../scripts/programs.mjs";
import { defineRoom, matchMaker, Room, require, startPlayer } from "./support/colyseus.js";
import { seen, until, withCode } from "./support/world.js";

const { Redis } = require("ioredis");
const program = findProgram("redis");

describe.skipIf(!program)("saves (need redis-server)", () => {
  let server;
  let redis;
  beforeAll(async () => {
    server = await startRedis(program);
    redis = new Redis(server.url);
  });
  afterAll(() => {
    redis.disconnect();
    return server.stop();
  });

  /** `line.hold()` keeps the next commands from Redis until its result is called, as ioredis does in an outage. */
  function defineSaved(save = {}, Base = Room, options = {}) {
    let gate;
    const line = {
      held: 0,
      hold() {
        let release;
        gate = new Promise((resolve) => (release = resolve));
        line.bypass = () => (gate = undefined);
        return () => release(line.bypass());
      },
      eval: (...args) => redis.eval(...args),
      async evalBuffer(...args) {
        if (gate) line.held++;
        await gate;
        return redis.evalBuffer(...args);
      },
    };
    options.save = { key: "forest", redis: line, interval: 1000, timeout: 20, ...save };
    const type = defineRoom(options, Base);
    const create = async () => matchMaker.getLocalRoomById((await matchMaker.createRoom(type.name, {})).roomId);
    return { ...type, line, create, key: `playhead:1:${type.name}:forest` };
  }

  test("a room that ends saves, and the next one goes on under the same ids", async () => {
    const { create, key } = defineSaved({ lease: 1000 });
    const first = await create();
    await first.served.save();
    first.walk.seek(100);
    await first.disconnect();
    const second = await create();
    expect([first.served.restored, second.served.restored, second.walk.id]).toEqual([false, true, first.walk.id]);
    expect(second.walk.time).toBeGreaterThanOrEqual(100);
    expect((await redis.hkeys(key)).sort()).toEqual(["generation", "holder", "latest", "lease", "previous"]);
    expect(await redis.ttl(key)).toBeGreaterThan(86_000);
  });

  test("it saves and restores on a client with enableAutoPipelining", async () => {
    const pipelined = new Redis(server.url, { enableAutoPipelining: true });
    onTestFinished(() => pipelined.disconnect());
    const { create } = defineSaved({ redis: pipelined });
    const first = await create();
    await first.served.save();
    await first.disconnect();
    const second = await create();
    await second.disconnect();
    expect([second.walk.id, first.errors, second.errors]).toEqual([first.walk.id, [], []]);
  });

  test("a large save is claimed for longer than the lease, since its restore cannot renew that", async () => {
    const leases = [];
    const spy = {
      eval() {},
      async evalBuffer(...args) {
        const reply = await redis.evalBuffer(...args);
        if (Array.isArray(reply)) leases.push((await redis.hget(key, "lease")) - askedAt);
        return reply;
      },
    };
    const { create, key } = defineSaved({ redis: spy, lease: 1 });
    await redis.hset(key, "latest", Buffer.alloc(10_000_000));
    const askedAt = Date.now();
    await create();
    expect(leases[0]).toBeGreaterThan(20_000);
  });

  test("a room that is slow to save holds its lease for longer", async () => {
    const { create, key } = defineSaved({ lease: 0.2 });
    const { served } = await create();
    const save = served.authority.save.bind(served.authority);
    vi.spyOn(served.authority, "save").mockImplementationOnce(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      return save();
    });
    const askedAt = Date.now();
    await served.save();
    expect((await redis.hget(key, "lease")) - askedAt).toBeGreaterThan(1200);
  });

  test("in a shutdown the save is made before the clients leave", async () => {
    class Tidy extends Room {
      onLeave() {
        this.served.authority.host("knight")?.destroy();
      }
    }
    const { join, rooms } = defineSaved({}, Tidy);
    const { replica } = startPlayer(join);
    await seen(replica, (await until(() => rooms[0])).walk);
    rooms[0].onBeforeShutdown();
    expect((await until(() => rooms[1])).walk.id).toBe(rooms[0].walk.id);
  });

  test("a second copy of a live room is refused, and the first is not disturbed", async () => {
    const { create } = defineSaved();
    const first = await create();
    await expect(create()).rejects.toThrow("Another live room");
    await first.served.save();
    expect(first.errors).toEqual([]);
  });

  test("a copy that was silent past its lease is replaced, and its save, already on the way, is refused", async () => {
    const { create, line, key, join } = defineSaved({ lease: 0.3 });
    const first = await create();
    const player = startPlayer(join);
    await player.connection.ready;
    await first.served.save();
    const release = line.hold();
    const late = first.served.save().catch((error) => error);
    await until(() => line.held === 1);
    line.bypass();
    await redis.hset(key, "lease", 0);

    const second = await create();
    second.walk.setSpeed(3);
    await second.served.save();
    const latest = await redis.hgetBuffer(key, "latest");
    release();
    expect(await late).toMatchObject(withCode("fenced"));
    await until(() => player.replica.host("knight").track("base")?.speed === 3);
    expect(await redis.hgetBuffer(key, "latest")).toEqual(latest);
    expect([first.errors, second.errors]).toMatchObject([[withCode("fenced")], []]);
  });

  test("an outage is reported once, piles nothing up, and ends with a save", async () => {
    let saves = 0;
    const { create, line, join } = defineSaved({ interval: 0.02, timeout: 1, onSave: () => saves++ });
    const room = await create();
    const release = line.hold();
    await expect(room.served.save()).rejects.toMatchObject(withCode("save-failed"));
    await seen(startPlayer(join).replica, room.walk);
    expect([line.held, room.errors]).toMatchObject([1, [withCode("save-failed")]]);
    const before = saves;
    release();
    await until(() => saves > before + 1);
  });

  test("a room is not created empty while its saves cannot be read", async () => {
    const { create, line, key } = defineSaved({ timeout: 0.05 });
    const release = line.hold();
    await expect(create()).rejects.toThrow("cannot be read");
    release();
    await redis.ping();
    expect(await redis.exists(key)).toBe(0);
  });

  test("a Redis that comes back with older data does not fence the live room", async () => {
    const { create, key } = defineSaved();
    await (await create()).disconnect();
    const old = await redis.dumpBuffer(key);
    const room = await create();
    await redis.restore(key, 0, old, "REPLACE");
    await room.served.save();
    expect([room.errors, await redis.hget(key, "generation")]).toEqual([[], "2"]);
  });

  test("a copy that is created in a Redis that came back empty gives way to the live room", async () => {
    const { create, key } = defineSaved({ lease: 1000 });
    const live = await create();
    await redis.del(key);
    const newcomer = await create();
    await live.served.save();
    await expect(newcomer.served.save()).rejects.toMatchObject(withCode("fenced"));
    await live.served.save();
    await live.disconnect();
    expect([live.errors, (await create()).walk.id]).toEqual([[], live.walk.id]);
  });

  test("a room that finds its saves lost does not wait out its interval", async () => {
    const { create, key } = defineSaved({ lease: 0.3 });
    await create();
    await redis.del(key);
    await until(() => redis.hexists(key, "latest"));
  });

  test("a world whose onCreate fails half way is not saved", async () => {
    let attempts = 0;
    class Flaky extends Room {
      async fill() {
        if (attempts++ > 0) return;
        await sleep(100);
        throw new Error("the map did not load");
      }
    }
    const { create } = defineSaved({ interval: 0.02 }, Flaky);
    await expect(create()).rejects.toThrow("the map did not load");
    expect((await create()).served.restored).toBe(false);
  });

  test("a copy that is fenced during its onCreate does not stay open", async () => {
    class Slow extends Room {
      async fill() {
        await redis.hincrby(key, "generation", 1);
        await redis.hset(key, "holder", "another");
        await until(() => this.errors.length > 0);
      }
    }
    const { name, key, rooms } = defineSaved({ lease: 0.3 }, Slow);
    const { roomId } = await matchMaker.createRoom(name, {});
    await vi.waitUntil(() => !matchMaker.getLocalRoomById(roomId), { timeout: 10_000 });
    expect(rooms[0].errors).toMatchObject([withCode("fenced")]);
  });

  test("saves that are whole but do not fit this server stop the room, and are left as they are", async () => {
    const options = {};
    const { create, key } = defineSaved({ lease: 1000 }, Room, options);
    const first = await create();
    await first.served.save();
    await first.disconnect();
    const stored = () => redis.hmgetBuffer(key, "latest", "previous");
    const before = await stored();

    options.catalog = new Catalog([{ name: "walk", version: "1", duration: 3 }]);
    await expect(create()).rejects.toThrow("Give it a new version");
    expect(await stored()).toEqual(before);
    options.catalog = new Catalog([{ name: "walk", version: "2", duration: 3 }]);
    expect((await create()).walk.id).toBe(first.walk.id);
  });

  test.each([
    [["latest"], 100],
    [["latest", "previous"], 0],
  ])("with %o damaged, the room goes on from %i s and the damage is kept aside", async (fields, time) => {
    const { create, key } = defineSaved();
    const first = await create();
    first.walk.seek(100);
    await first.served.save();
    first.walk.seek(200);
    await first.disconnect();
    for (const field of fields) await redis.hset(key, field, (await redis.hgetBuffer(key, field)).subarray(0, -3));

    const second = await create();
    expect(Math.floor(second.walk.time / 100) * 100).toBe(time);
    expect(second.errors).toMatchObject(fields.map(() => withCode("bad-save")));
    const previous = await redis.hgetBuffer(key, "previous");
    await second.served.save();
    expect(await redis.hgetBuffer(key, "previous")).toEqual(previous);
    for (const field of fields) expect(await redis.hexists(key, `damaged-${field}`)).toBe(1);
  });

  test("after forget() the next room starts afresh", async () => {
    const { create } = defineSaved();
    const first = await create();
    await Promise.all([first.served.save(), first.served.forget()]);
    await first.disconnect();
    expect((await create()).served.restored).toBe(false);
  });
});
