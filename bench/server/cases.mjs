/** The rooms that are measured. In a busy one each track changes once a second. Without `side`, every client sees every track. */
export const CASES = {
  small: { clients: 100, tracks: 1000, changesPerSecond: 1000 },
  large: { clients: 500, tracks: 1000, changesPerSecond: 1000 },
  /** A map of `side` × `side` groups. A client watches its own and the eight around it. */
  groups: { clients: 500, tracks: 5000, changesPerSecond: 5000, side: 10 },
  idle: { clients: 1000, tracks: 100, changesPerSecond: 0 },
};

export const TICK_RATE = 20;

export const hostIdsOf = ({ tracks }) => Array.from({ length: tracks }, (_, i) => `e${i}`);

export const groupOf = ({ side }, track) => side && `g${track % side ** 2}`;

/** The map wraps around, so that every client watches nine groups. */
export function watchedBy({ side }, client) {
  if (!side) return [];
  const around = (middle) => [-1, 0, 1].map((step) => (middle + step + side) % side);
  return around(Math.floor(client / side)).flatMap((row) => around(client).map((column) => `g${row * side + column}`));
}

/** The indices of the tracks that a client must have. */
export function seenBy(room, client) {
  const watched = watchedBy(room, client);
  const all = Array.from({ length: room.tracks }, (_, track) => track);
  return room.side ? all.filter((track) => watched.includes(groupOf(room, track))) : all;
}

/** Hundreds of whole clients do not fit on one core, and would hold up each other's pings. The others are light. */
export const isWhole = (room, client) => client % (room.clients / 2) === 0;
