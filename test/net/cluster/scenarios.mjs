import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { until } from "./cluster.mjs";

const heroOf = (owner, viewer = owner) => viewer.replica.host(owner.connection.id);
const said = (server, text) => server.lines.filter((line) => line.includes(text)).length;

/** Has the owner play a clip, and waits until the viewer sees that very playback. */
async function playSeenBy(owner, viewer, clip, options) {
  await until("the hero is known", () => heroOf(owner).owned);
  const playback = heroOf(owner).play(clip, { loop: true, ...options });
  assert.deepEqual(await playback.confirmed, { ok: true });
  await until("the play is seen", () => heroOf(owner, viewer).track("base")?.id === playback.id);
  return playback;
}

export const scenarios = {
  async "after SIGKILL the clients are in phase in the other process within 10 s, under the same ids"(cluster) {
    const [ann, bob] = await cluster.start(6);
    await until("the Schema state counts the players", () => ann.connection.room.state.players === 6);
    const walk = await playSeenBy(ann, bob, "walk");
    const windmill = bob.replica.host("windmill").track("base");
    const before = { walk: walk.id, windmill: windmill.id, client: ann.connection.id };
    await cluster.saved();

    const { holder, other } = cluster;
    const [killedAt, timeAtKill] = [performance.now(), windmill.time];
    await holder.stop("SIGKILL");
    await cluster.inPhase(other, 10);
    const seconds = (performance.now() - killedAt) / 1000;

    assert.equal(bob.replica.host("windmill").track("base"), windmill);
    assert.equal(heroOf(ann).track("base"), walk);
    assert.deepEqual({ walk: walk.id, windmill: windmill.id, client: ann.connection.id }, before);
    assert.ok(windmill.time > timeAtKill - 1.5, "it goes on from the last save");
    assert.notEqual((await playSeenBy(ann, bob, "idle")).id, before.walk);
    return `${seconds.toFixed(1)} s`;
  },

  async "after SIGTERM nothing is lost, not even the hosts of the players who were sent away"(cluster) {
    const [ann, bob] = await cluster.start();
    const { holder, other } = cluster;
    // With this mask the request is larger than Colyseus lets a message be by default.
    const mask = { include: Array.from({ length: 200 }, (_, i) => `mixamorig:LeftHandIndex${i}`) };
    const walk = await playSeenBy(ann, bob, "walk", { mask });
    const stoppedAt = performance.now();
    assert.equal(await holder.stop("SIGTERM"), 0);
    await cluster.inPhase(other);
    const seconds = (performance.now() - stoppedAt) / 1000;
    const cat = await cluster.addPlayer();
    await until("a newcomer sees the last play", () => heroOf(ann, cat).track("base")?.id === walk.id);
    return `${seconds.toFixed(1)} s`;
  },

  async "after a restore, the host of a player who does not come back is destroyed"(cluster) {
    process.env.GRACE_SECONDS = "3";
    const [ann, bob] = await cluster.start().finally(() => delete process.env.GRACE_SECONDS);
    const [annWalk] = [await playSeenBy(ann, bob, "walk"), await playSeenBy(bob, ann, "walk")];
    const hostIds = () => ann.replica.hosts().map(({ id }) => id);
    const { holder, other } = cluster;
    // He closes his tab once the room has saved and sent him away.
    bob.connection.room.onLeave(() => bob.stop());
    await holder.stop("SIGTERM");
    cluster.players.pop();
    await cluster.inPhase(other);
    assert.ok(hostIds().includes(bob.connection.id), "his host is restored");
    await until("his host is gone", () => !hostIds().includes(bob.connection.id));
    assert.equal(heroOf(ann).track("base"), annWalk);
  },

  async "a process that froze and woke is fenced: it cannot save over the copy that took its place"(cluster) {
    const [ann, bob] = await cluster.start(2, { timeout: 6 });
    await cluster.saved();
    const { holder, other } = cluster;
    holder.signal("SIGSTOP");
    await cluster.inPhase(other, 40);
    const walk = await playSeenBy(ann, bob, "walk");
    await cluster.saved();

    // With the new copy frozen in its turn, any write would be the old one's.
    other.signal("SIGSTOP");
    await cluster.client.ping();
    const held = () => Promise.all(["holder", "generation"].map((name) => cluster.field(name)));
    const before = await held();
    holder.signal("SIGCONT");
    await until("the old copy finds itself fenced", () => said(holder, "fenced:"));
    assert.deepEqual(await held(), before);
    other.signal("SIGCONT");
    await cluster.inPhase(other);
    assert.equal(heroOf(ann, bob).track("base").id, walk.id);
    assert.equal(said(other, "fenced:"), 0);
  },

  async "with Redis down the room plays on and says so, and it saves again when an empty Redis is back"(cluster) {
    const [ann, bob] = await cluster.start();
    const { holder, other } = cluster;
    await cluster.redis.stop();
    await until("the outage is reported", () => said(holder, "save-failed:"));
    const walk = await playSeenBy(ann, bob, "walk");
    await cluster.inPhase(holder);

    await cluster.restartRedis();
    await cluster.saved();
    assert.equal(said(holder, "save-failed:"), 1);
    await cluster.addPlayer();
    await cluster.inPhase(holder);

    await holder.stop("SIGKILL");
    await cluster.inPhase(other);
    assert.equal(heroOf(ann, bob).track("base").id, walk.id);
  },

  async "a damaged save is refused, and the one before it is used"(cluster) {
    const [ann] = await cluster.start();
    const { id } = ann.replica.host("windmill").track("base");
    await cluster.saved();
    const { holder, other } = cluster;
    await holder.stop("SIGKILL");
    await cluster.damage("latest");
    await cluster.inPhase(other);
    assert.equal(ann.replica.host("windmill").track("base").id, id);
    assert.equal(said(other, "bad-save:"), 1);
    assert.ok(await cluster.field("damaged-latest"));
  },

  async "one command starts the example, and stopping it leaves no process behind"() {
    const script = fileURLToPath(new URL("../../../examples/cluster/start.mjs", import.meta.url));
    const example = spawn(process.execPath, [script], { stdio: ["ignore", "pipe", "inherit"] });
    let output = "";
    example.stdout.on("data", (text) => (output += text));
    const exited = once(example, "exit");
    try {
      await until("both players report", () => /player 1: playback (\S+), .*player 2: playback \1,/.test(output), 40);
    } finally {
      example.kill("SIGTERM");
    }
    assert.deepEqual(await exited, [0, null]);
    const urls = Array.from(output.matchAll(/serves (\S+)/g), ([, url]) => url);
    assert.equal(urls.length, 2);
    const isGone = (url) =>
      fetch(url).then(
        () => false,
        () => true,
      );
    for (const url of urls) await until("a server ends", () => isGone(url));
  },
};
