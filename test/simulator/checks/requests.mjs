// 4.1, 4.4: requests come from owners only, once each and in order, and a confirmed play is one that the authority made.
import { isGuarded } from "../clips.mjs";
import { serialOf } from "../commands.mjs";

export function checkRequests(world) {
  const fail = (text) => world.fail("requests", text);
  let latest = new Map();
  const locked = new Set();
  const accepted = new Set();
  const confirmed = [];
  const forgers = new Set();

  world.on("commanded", ({ args, result }) => {
    if (result && args[1]?.locked && args[1].restart !== false) locked.add(result.id);
  });
  world.on("request", (request) => {
    const { client, host, command, playback, clip, options } = request;
    if (host.owner !== client) fail(`${client} may ${command} on ${host.id}, which is ${host.owner}'s`);
    const breaksLock = options?.locked || (locked.has(playback?.id) && playback.state !== "done");
    if (breaksLock) fail(`${client} may ${command} in spite of a lock`);
    const steers = ["seek", "setSpeed", "pause"].includes(command) || (options?.speed ?? 1) !== 1 || options?.loop;
    if (steers && isGuarded(clip) && !clip.clientMay) fail(`${client} may steer ${clip.name} by ${command}`);

    if (world.players.some((player) => player.id === client && player.forged)) forgers.add(client);
    const weight = options?.weight ?? request.weight;
    if (weight === undefined || forgers.has(client)) return;
    const serial = serialOf(weight);
    // A merged setter keeps its place among the commands of its own host only.
    const sender = `${client} ${host.id}`;
    if (serial <= latest.get(sender)) fail(`${client}'s request #${serial} comes after its #${latest.get(sender)}`);
    latest.set(sender, serial);
  });
  world.on("save", (saved) => {
    saved.requests = new Map(latest);
  });
  world.on("restart", (saved) => {
    latest = new Map(saved?.requests);
  });

  world.on("authority", (authority) => authority.on("playAccepted", ({ playback }) => accepted.add(playback.id)));
  world.on("predicted", (player, { result }) => {
    result?.confirmed.then(({ ok }) => ok && !player.forged && confirmed.push(result));
  });
  world.on("end", () => {
    for (const { id } of confirmed) if (!accepted.has(id)) fail(`${id} was confirmed, but never played`);
  });
}
