// A client written from docs/protocol.md alone, with none of the package's codec.
import { Authority, Replica } from "playhead";
import { expect, test } from "vitest";
import { makeCatalog, near, ownedRoom, refusal } from "./support.js";

const uint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...uint(Math.floor(n / 128))]);
const nested = (bytes) => [...uint(bytes.length), ...bytes];
const text = (value) => nested([...Buffer.from(value)]);
const section = (tag, ...body) => [tag, ...nested(body.flat())];
const packet = (...sections) => Uint8Array.from([1, 7, 0, ...sections.flat()]);

function reader(bytes) {
  const rest = [...bytes];
  const input = {
    rest,
    byte: () => rest.shift(),
    uint: () => (rest[0] < 128 ? rest.shift() : rest.shift() - 128 + 128 * input.uint()),
    int: (value = input.uint()) => (value % 2 ? -(value + 1) / 2 : value / 2),
    run: () => Buffer.from(rest.splice(0, 6)).readUIntLE(0, 6),
    nested: () => reader(rest.splice(0, input.uint())),
    text: () => Buffer.from(input.nested().rest).toString(),
  };
  return input;
}

function readPacket(bytes) {
  const input = reader(bytes);
  expect(input.rest.splice(0, 3)).toEqual([1, 7, 0]);
  const sections = { stamp: input.uint() };
  while (input.rest.length > 0) sections[input.byte()] = input.nested();
  return sections;
}

test("it can join, read a playback, and play one", () => {
  let now = 0;
  const authority = new Authority({ catalog: makeCatalog(), nowSeconds: () => now });
  const hero = authority.spawn("hero", { owner: "ada" });
  now = 1;
  const wave = hero.play("wave", { loop: true, speed: 0.5 });
  authority.update();
  const sent = [];
  const peer = authority.accept("ada", { send: (bytes) => sent.push(readPacket(bytes)) });
  now = 2.5;
  peer.receive(packet(section(16, [1, 2, 3, 4, 5, 6]), section(17, 42), section(99, 1, 2, 3)));
  authority.update();

  const { stamp, 1: welcome, 2: pong, 4: pins, 6: hosts } = sent[0];
  const [run, pinCount] = [welcome.run(), welcome.uint()];
  expect(welcome.uint(), "the features").toBe(1);
  const clips = Array.from({ length: pinCount }, () => [pins.uint(), pins.uint(), JSON.parse(pins.text())][2]);
  const [number, kind, flags, id] = [hosts.uint(), hosts.uint() % 4, hosts.byte(), hosts.text()];
  const [epoch, fields, anchor] = [hosts.uint() / 2, hosts.uint(), hosts.int()];
  const [clip, options, speed] = [clips[hosts.uint()], hosts.uint(), hosts.int(hosts.uint() - 2) / 1000];
  expect([stamp, pong.byte(), kind, flags, id]).toEqual([250_000, 42, 1, 1 + 2 + 4, "hero"]);
  expect([fields, options, clip.name, hosts.rest]).toEqual([2 + 64, 1 + 128, "wave", []]);
  expect(wave).toMatchObject({ id: `${run.toString(36)}-${number}-${epoch}`, time: near((speed * -anchor) / 1e5) });

  const head = (request) => [...uint(request), ...text("hero"), ...uint(number), ...uint(2450 * 2 + 2)];
  const requests = [section(0, head(1), text("idle"), text('{"version":"1"}')), section(200, head(2))];
  peer.receive(packet(section(18, uint(stamp)), section(19, 1, 1, 1), section(20, 1, ...requests)));
  authority.update();
  const answers = sent.at(-1)[5];
  const [played, answer, unknown] = [answers.byte(), answers.nested(), answers.byte()];
  expect([played, answer.uint(), unknown]).toEqual([1, 1, 2]);
  const idle = { id: `${answer.run().toString(36)}-${answer.uint()}-${answer.uint()}`, time: near(0.05) };
  expect(hero.track("base")).toMatchObject(idle);
});

test("both sides skip sections from a later version", async () => {
  const { room, hero, ada, mine } = await ownedRoom();
  for (const path of [ada.network.up, ada.network.down]) {
    path.intercept = (bytes) => Uint8Array.from([...bytes, ...section(99, 1, 2, 3)]);
  }
  const wave = mine.play("wave");
  await room.advance(1);
  expect([hero.track("base").id, ada.connected]).toEqual([wave.id, true]);
});

test.each(["up", "down"])("a section that must be understood, sent %s, asks for an update", async (direction) => {
  const { room, ada } = await ownedRoom();
  ada.network[direction].intercept = (bytes) => Uint8Array.from([...bytes, ...section(128, 1)]);
  await room.advance(2);
  const [error] = (direction === "up" ? room : ada).events.of("error");
  expect(error).toEqual(refusal("protocol", /Update Playhead/));
});

/** A replica that an authority of a later release has sent one host with one playback. */
function joinLaterAuthority({ options = 0, extension = [], info = {} }) {
  const replica = new Replica({ load: async (clip) => clip, nowSeconds: () => 0 });
  const [errors, sent] = [[], []];
  replica.on("error", (error) => errors.push(error));
  const link = replica.connect({ send: (bytes) => sent.push(bytes) });
  replica.update();
  const pin = [0, 3, ...text(JSON.stringify({ name: "wave", version: "1", duration: 2, ...info }))];
  const playback = [2, ...uint(2 + 64 + 4096), 0, 0, ...uint(options), ...nested(extension)];
  const host = [1, 4 + 1, 0, ...text("hero"), ...playback];
  const pingId = sent[0].at(-1);
  const sections = [
    section(1, [1, 2, 3, 4, 5, 6], 1),
    section(2, pingId, 0),
    section(3, 1, 0),
    section(4, pin),
    section(6, host),
  ];
  link.receive(Uint8Array.from([...sent[0].slice(0, 3), 0, ...sections.flat()]));
  replica.update();
  return { errors, playing: replica.host("hero").track("base")?.clip.name };
}

test("a replica does without the extensions, defaults and rights of a later release", () => {
  const info = { defaults: { fadeIn: 0.1, wobble: 2 }, clientMay: ["speed", "teleport"], colour: "red" };
  expect(joinLaterAuthority({ extension: section(99, 1, 2), info })).toEqual({ errors: [], playing: "wave" });
});

test.each([{ options: 2 ** 24 }, { extension: section(200) }])("a replica asks for an update at %j", (news) => {
  expect(joinLaterAuthority(news)).toEqual({ errors: [refusal("protocol", /Update Playhead/)], playing: undefined });
});
