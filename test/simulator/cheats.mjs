// What a modified client does. Whatever it gets back, the room must stay right for the others.
import * as raw from "../support/raw-packets.js";
import { give, giveAny, weightOf } from "./commands.mjs";
import { HOSTS } from "./world.mjs";

const anyHost = (world, player) => player.replica.host(world.draw.pick(HOSTS));

export const CHEATS = [
  {
    kind: "forbidden-commands",
    weight: 4,
    run: (world, player) => giveAny(world, anyHost(world, player), player, false),
  },
  {
    kind: "false-claims",
    weight: 4,
    run(world, player) {
      const { draw } = world;
      const playback = draw.pick(
        anyHost(world, player)
          .playbacks()
          .filter(({ clip }) => clip.markers),
      );
      if (!playback) return false;
      const { name } = draw.pick(playback.clip.markers);
      for (let copies = draw.whole(1, 3); copies > 0; copies--) player.claim(playback, name);
    },
  },
  {
    kind: "replayed-packets",
    weight: 1.5,
    run(world, { client, sent }) {
      if (!client.connected || sent.length === 0) return false;
      for (const packet of world.draw.some(sent)) client.peer.receive(packet.slice());
    },
  },
  {
    kind: "forged-packets",
    weight: 0.7,
    run(world, player) {
      const { draw } = world;
      if (player !== world.players[0] || !player.client.connected || player.sent.length === 0) return false;
      player.forged = true;
      const packet = draw.pick(player.sent.slice(-4)).slice();
      packet[draw.whole(0, packet.length - 1)] ^= 1 << draw.whole(0, 7);
      player.client.peer.receive(packet);
    },
  },
  {
    kind: "packet-floods",
    weight: 0.3,
    run(world, { client, sent }) {
      if (!client.connected || sent.length === 0) return false;
      world.emit("flood", client.peer, sent.at(-1), 2500);
    },
  },
  {
    kind: "hoarded-requests",
    weight: 0.3,
    run(world, player) {
      const { client, sent } = player;
      if (player !== world.players[0] || !client.connected || sent.length === 0) return false;
      player.forged = true;
      const first = world.draw.whole(100, 240);
      for (let number = first; number < first + 10; number++) {
        const request = raw.play(number, HOSTS[0], "idle", Array(3000).fill({}));
        client.peer.receive(raw.packet(sent.at(-1).subarray(0, 3), raw.requests(0, [request])));
      }
    },
  },
  {
    kind: "floods",
    weight: 0.1,
    run(world, player) {
      const host = anyHost(world, player);
      const [playback] = host.playbacks();
      if (!playback || world.counts.floods) return false;
      for (let i = 0; i < 300; i++) {
        give(world, host, { name: "setWeight", playback, args: [weightOf(world.nextSerial()), 0] }, player);
      }
    },
  },
];
