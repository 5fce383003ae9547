// Bugs to plant, one or more for each check. Each wraps a public method for one run, so no shipped file knows of them.
import { Authority, Replica } from "playhead";
import { FULL_TRACK } from "./commands.mjs";
import { copyOfLayer } from "./player.mjs";

/** A `plant` that replaces a method with `wrap(original)`. State that a bug needs goes in `wrap`'s closure. */
const patch = (target, name, wrap) => (world) => {
  const original = target[name];
  target[name] = wrap(original, world);
  return () => {
    target[name] = original;
  };
};

/** Passes one type of a class's events through `filter(event, deliver)`. */
const tamper = (Class, type, filter) =>
  patch(Class.prototype, "on", (on) => {
    return function (wanted, listener) {
      return on.call(this, wanted, wanted === type ? (event) => filter(event, listener) : listener);
    };
  });

const twice = (event, deliver) => [deliver(event), deliver(event)];

/** Passes the layers of each attached evaluator through the function that `makeFilter()` gives for it. */
const distort = (makeFilter) =>
  alter((host, replica) => {
    const attach = host.attach.bind(host);
    host.attach = (evaluator) => {
      const filter = makeFilter(replica);
      attach({ ...evaluator, present: (layers) => evaluator.present(filter(layers.map(copyOfLayer))) });
    };
  });

/** Changes a playback's layer on the first frame after its play is answered. */
const onAnswer = (change) =>
  distort(() => {
    const predicted = new WeakSet();
    return (layers) => {
      for (const layer of layers) {
        if (layer.playback.predicted) predicted.add(layer.playback);
        else if (predicted.delete(layer.playback)) change(layer);
      }
      return layers;
    };
  });

/** Changes each of a replica's hosts, once. */
const alter = (change) =>
  patch(Replica.prototype, "host", (host) => {
    const altered = new WeakSet();
    return function (id) {
      const handle = host.call(this, id);
      if (!altered.has(handle)) change(handle, this);
      altered.add(handle);
      return handle;
    };
  });

/** Changes the authority's end of each link. */
const rewire = (change) =>
  patch(Authority.prototype, "accept", (accept, world) => {
    return function (client, channel) {
      const peer = accept.call(this, client, channel);
      const [receive, close, watch] = ["receive", "close", "watch"].map((name) => peer[name].bind(peer));
      return { client, receive, close, watch, ...change({ receive, watch }, world) };
    };
  });

/** `check` is the one that must catch it. */
export const CANARIES = [
  {
    name: "watching-never-ends",
    firstSeed: 39,
    check: "convergence",
    plant: rewire(({ watch }) => {
      const all = new Set();
      return { watch: (groups) => watch([...groups.reduce((set, group) => set.add(group), all)]) };
    }),
  },
  {
    name: "picture-lags",
    check: "convergence",
    plant: distort(() => (layers) => layers.map((layer) => ({ ...layer, cycle: layer.cycle - 1 }))),
  },
  {
    name: "ghost-layer",
    check: "resurrections",
    plant: distort(() => {
      let ghost;
      let frames = 0;
      return (layers) => {
        ghost ??= layers[0];
        return ghost?.playback.state === "done" && ++frames === 10 ? [ghost, ...layers] : layers;
      };
    }),
  },
  {
    name: "newest-version-shown",
    check: "pins",
    plant: distort((replica) => (layers) => {
      const newest = ({ name }) => replica.catalog.get(name).version;
      return layers.map((layer) => ({ ...layer, content: { ...layer.content, version: newest(layer.content) } }));
    }),
  },
  { name: "hit-twice", check: "gameplay", plant: tamper(Authority, "marker", twice) },
  {
    name: "late-hit-lost",
    check: "gameplay",
    plant: tamper(Authority, "marker", (event, deliver) => event.late < 0.15 && deliver(event)),
  },
  { name: "claim-twice", check: "claims", plant: tamper(Authority, "claim", twice) },
  {
    name: "window-claim-lost",
    check: "claims",
    plant: tamper(Authority, "claim", (event, deliver) => event.name !== "chain" && deliver(event)),
  },
  {
    name: "answer-rewinds",
    check: "rewinds",
    plant: onAnswer((layer) => {
      layer.time = Math.max(0, layer.time - 0.2);
    }),
  },
  {
    name: "answer-restarts-fade",
    check: "rewinds",
    plant: onAnswer((layer) => {
      layer.weight /= 2;
    }),
  },
  {
    name: "late-fade-jumps",
    check: "jumps",
    plant: distort(() => (layers) => {
      return layers.map((layer) => (layer.playback.clip.points ? layer : { ...layer, weight: layer.playback.weight }));
    }),
  },
  {
    name: "done-half-of-fade-dropped",
    check: "sums",
    plant: distort(() => (layers) => layers.filter(({ playback }) => playback.state !== "done")),
  },
  {
    name: "no-last-frame",
    check: "rest-poses",
    plant: distort(
      () => (layers) => layers.filter(({ playback }) => playback.state !== "done" || playback.track === FULL_TRACK),
    ),
  },
  {
    name: "delay-not-eased",
    check: "view-times",
    plant: alter((host, replica) => {
      host.viewTime = () => replica.authorityNow() - (host.owned ? 0 : replica.viewDelay);
    }),
  },
  {
    name: "travel-never-given-back",
    check: "travel",
    plant: alter((host) => {
      const take = host.takeRootMotion.bind(host);
      host.takeRootMotion = () => {
        const motion = take();
        return { ...motion, z: Math.max(0, motion.z) };
      };
    }),
  },
  {
    name: "close-calls-dropped",
    check: "setters",
    plant: tamper(Replica, "playAccepted", ({ playback }, deliver) => {
      let calls = 0;
      for (const name of ["setSpeed", "setWeight", "setBlend", "setTarget"]) {
        const set = Object.getPrototypeOf(playback)[name];
        playback[name] = (...args) => (++calls <= 3 ? set.apply(playback, args) : undefined);
      }
      deliver({ playback });
    }),
  },
  {
    name: "destroyed-never-finishes",
    check: "promises",
    plant: tamper(Replica, "playAccepted", ({ playback }, deliver) => {
      const finished = playback.finished.then((reason) => (reason === "destroyed" ? new Promise(() => {}) : reason));
      if (!Object.hasOwn(playback, "finished")) Object.defineProperty(playback, "finished", { value: finished });
      deliver({ playback });
    }),
  },
  {
    name: "host-leaks",
    check: "memory",
    plant: patch(Replica.prototype, "connect", (connect) => {
      let leaked = 0;
      return function (channel) {
        this.spawn(`leak ${leaked++}`);
        return connect.call(this, channel);
      };
    }),
  },
  {
    name: "stop-leaves-window-open",
    check: "windows",
    plant: tamper(Replica, "windowClosed", (event, deliver) => event.playback.state !== "stopping" && deliver(event)),
  },
  { name: "stopped-twice", check: "events", plant: tamper(Replica, "stopped", twice) },
  {
    name: "request-twice",
    check: "requests",
    plant(world) {
      const emit = world.emit.bind(world);
      world.emit = (type, ...args) => emit(type, ...args) && type === "request" && emit(type, ...args);
    },
  },
  {
    name: "restore-drops-pauses",
    firstSeed: 22,
    check: "restores",
    plant: patch(Authority, "restore", (restore) => (saved, options) => {
      const authority = restore.call(Authority, saved, options);
      for (const host of authority.hosts()) for (const playback of host.playbacks()) playback.resume("stun");
      return authority;
    }),
  },
  {
    name: "packets-are-free",
    check: "budgets",
    // No public method pays back a budget.
    plant: rewire(({ receive }, world) => ({
      receive(packet) {
        receive(packet);
        for (const { budget } of world.authority.room.clients.all.values()) budget.charge("bytes", -packet.length - 64);
      },
    })),
  },
  {
    name: "long-packets-cut",
    check: "errors",
    plant: rewire(({ receive }) => ({ receive: (packet) => receive(packet.subarray(0, 40)) })),
  },
];
