// 5.3, 3.9: each gameplay marker that the authority's timeline crosses fires exactly once.
// What is owed is worked out from positions alone, read before and after all that could move them by a jump.
const EDGE = 1e-6;

export function checkGameplay(world) {
  /** All of this rolls back with a crash. `fired` has event ids and occurrences; `owed` maps occurrences to parts. */
  let ledger = { fired: new Set(), owed: new Map(), sought: new Set(), inherited: new Set(), clones: [] };
  /** Where each handle was last seen, since which it has only run on. */
  const seen = new Map();
  const ended = new Set();
  /** Hosts whose next new playback is a client's, from the clip's start, perhaps backdated. */
  const fromStart = new Map();
  const occurrence = (id, name, cycle) => `${name} of ${id} in cycle ${cycle}`;

  function owe({ id, clip }, from, to) {
    const position = ({ cycle, time }) => {
      const isMirrored = clip.defaults?.pingPong && cycle % 2 !== 0;
      return cycle * clip.duration + (isMirrored ? clip.duration - time : time);
    };
    const [a, b] = [from, to].map(position);
    if (Math.abs(a - b) < EDGE) return;
    for (const { name, time, kind } of clip.markers) {
      if (kind !== "gameplay") continue;
      for (let cycle = Math.min(from.cycle, to.cycle); cycle <= Math.max(from.cycle, to.cycle); cycle++) {
        const at = position({ cycle, time });
        const inside = at > Math.min(a, b) + EDGE && at < Math.max(a, b) - EDGE;
        const isStart = from.isStart && cycle === from.cycle && time === from.time;
        if (inside || isStart) ledger.owed.set(occurrence(id, name, cycle), { id, name, cycle });
      }
    }
  }

  function look(host) {
    const known = fromStart.get(host.id);
    fromStart.delete(host.id);
    for (const playback of host.playbacks()) {
      if (!playback.clip.markers?.some(({ kind }) => kind === "gameplay")) continue;
      const { state, cycle, time } = playback;
      if (state === "stopping") continue;
      const isNew = known && !known.includes(playback);
      const before = isNew ? { cycle: 0, time: 0, isStart: true } : seen.get(playback);
      if (before && state !== "scheduled") owe(playback, before, { cycle, time });
      seen.set(playback, { cycle, time, isStart: state === "scheduled" });
    }
  }

  function beforeCommand(host, name, playback) {
    look(host);
    for (const handle of seen.keys()) if (handle.hostId === host.id) seen.delete(handle);
    if (name === "seek") ledger.sought.add(playback.id);
  }

  world.on("command", ({ host, name, playback }) => beforeCommand(host, name, playback));
  world.on("commanded", ({ host, name, args, result }) => {
    if (name === "destroy") return fromStart.delete(host.id);
    look(host);
    if (name === "clone") ledger.clones.push(...host.playbacks().map(({ id }, i) => [id, result.playbacks()[i].id]));
    if (name === "play" && args[1].restart !== false && seen.has(result)) seen.get(result).isStart = true;
  });
  world.on("request", ({ host, command, playback, options }, allowed) => {
    if (!allowed) return;
    beforeCommand(host, command, playback);
    if (options && !options.from && (options.speed ?? 1) > 0) fromStart.set(host.id, host.playbacks());
  });

  world.on("authority", (authority) => {
    for (const host of authority.hosts()) look(host);
    authority.on("ended", ({ playback }) => ended.add(playback));
    authority.on("marker", ({ id, playback, name, cycle }) => {
      world.count("hits");
      for (const key of [id, occurrence(playback.id, name, cycle)]) {
        if (ledger.fired.has(key)) world.fail("gameplay", `${key} fires twice`);
        ledger.fired.add(key);
      }
    });
  });

  /** A clone goes on from its model's ledger. What the model had crossed is known by the next tick. */
  function inherit([model, clone]) {
    const ofModel = [...ledger.fired, ...ledger.inherited].filter((key) => key.includes(` ${model} `));
    for (const key of ofModel) ledger.inherited.add(key.replace(model, clone));
    if (ledger.sought.has(model)) ledger.sought.add(clone);
  }
  const hasCounted = (key) => ledger.fired.has(key) || ledger.inherited.has(key);

  /** The ledger keeps a range of cycles, so one that a seek left out in its middle may stay unfired. */
  function insideFiredRange({ id, name, cycle }) {
    const firedToward = (way) => {
      for (let n = 1; n < 1000; n++) if (hasCounted(occurrence(id, name, cycle + way * n))) return true;
      return false;
    };
    return ledger.sought.has(id) && firedToward(1) && firedToward(-1);
  }

  world.on("tick", () => {
    ledger.clones.splice(0).forEach(inherit);
    for (const [playback, before] of seen) {
      if (playback.state !== "stopping" && playback.state !== "done") continue;
      if (ended.has(playback) && !ledger.sought.has(playback.id)) owe(playback, before, playback);
      seen.delete(playback);
    }
    ended.clear();
    for (const host of world.authority.hosts()) look(host);
    for (const [key, parts] of ledger.owed) {
      if (!hasCounted(key) && !insideFiredRange(parts)) world.fail("gameplay", `${key} was crossed but is lost`);
    }
    ledger.owed.clear();
  });

  world.on("save", (saved) => {
    for (const host of world.authority.hosts()) look(host);
    saved.gameplay = structuredClone(ledger);
  });
  world.on("restart", (saved) => {
    ledger = saved ? structuredClone(saved.gameplay) : { ...ledger, owed: new Map() };
    seen.clear();
    fromStart.clear();
  });
}
