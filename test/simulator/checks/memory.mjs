// 3.2, 5.3: what is remembered is bounded while the room runs, and dropped once its hosts are gone.
import { census } from "playhead/testing";
import { GROUPS } from "../world.mjs";

/** Far above what five clients and a few hosts need, and far below what a leak on each frame or packet reaches. */
const MOST_ENTRIES = 1000;
const REQUEST_WINDOW = 256;
const ofClosedPages = ({ pagesLoaded, players }) => (pagesLoaded - players.length) * REQUEST_WINDOW;
/** What rightly outlasts the hosts, and how many of it there can be. */
const LASTING = {
  clients: ({ players }) => players.length,
  peers: ({ players }) => players.length,
  awakePeers: ({ players }) => players.length,
  groups: () => GROUPS.length + 1,
  residentContent: ({ authority }) => authority.catalog.pins.length,
  // Requests are remembered for each page until its client id has left. A page that is still open takes its answers.
  recentPlays: ({ pagesLoaded }) => pagesLoaded * REQUEST_WINDOW,
  answers: ofClosedPages,
  earlyRequests: ofClosedPages,
  earlyKiB: ofClosedPages,
};

export function checkMemory(world) {
  const machines = () => [["the authority", world.authority], ...world.players.map(({ id, replica }) => [id, replica])];
  const audit = (most) => {
    for (const [who, machine] of machines()) {
      for (const [what, size] of Object.entries(census(machine))) {
        if (!(size <= most(what))) world.fail("memory", `${who} keeps ${size} ${what}, more than ${most(what)}`);
      }
    }
  };
  let steps = 0;
  world.on("step", () => ++steps % 20 === 0 && audit(() => MOST_ENTRIES));
  // A host's tombstone goes when enough later packets have come, and an empty room sends none.
  let destroyed = 0;
  world.on("command", ({ name }) => name === "destroy" && destroyed++);
  world.on("end", () => audit((what) => (what === "hostTombstones" ? destroyed : (LASTING[what]?.(world) ?? 0))));
}
