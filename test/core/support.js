import { Catalog, Replica } from "playhead";
import { TestRoom } from "playhead/testing";
import { expect } from "vitest";

export const clip = (name, duration, more) => ({ name, version: "1", duration, ...more });

export const CLIPS = [
  clip("idle", 4),
  clip("walk", 1, { markers: [{ name: "step", time: 0.25 }] }),
  clip("run", 0.5),
  clip("wave", 2),
  clip("pose", 0),
  clip("cast", 1, { markers: [{ name: "launch", time: 0.5, kind: "gameplay" }] }),
  clip("slash", 1, {
    markers: [
      { name: "hit", time: 0.4, kind: "claim" },
      { name: "chain", time: 0.5, duration: 0.3 },
    ],
  }),
];

export function makeCatalog() {
  const catalog = new Catalog(CLIPS);
  const points = ["idle", "walk", "run"].map((name, i) => ({ clip: name, at: [i] }));
  catalog.publishBlend({ name: "move", points });
  return catalog;
}

/** A room in which "ada" owns and shows "hero", with her clock estimate settled. */
export async function ownedRoom({ network, client, ...options } = {}) {
  const room = new TestRoom({ catalog: makeCatalog(), authorize: () => true, ...options });
  const hero = room.authority.spawn("hero", { owner: "ada" });
  const ada = room.join("ada", { network, ...client });
  const screen = ada.show("hero");
  await room.advance(3);
  return { room, hero, ada, screen, mine: ada.replica.host("hero") };
}

/** A local host on a clock that the test sets. */
export function localHost(options) {
  const clock = { now: 0 };
  const replica = new Replica({
    catalog: makeCatalog(),
    load: async (info) => info,
    nowSeconds: () => clock.now,
    ...options,
  });
  const events = [];
  for (const type of ["stopped", "superseded", "ended", "marker", "windowOpened", "windowClosed", "error"]) {
    replica.on(type, (event) => events.push(`${type} ${event.code ?? event.name ?? event.playback.clip.name}`));
  }
  const at = (time) => {
    clock.now = time;
    replica.update();
  };
  return { replica, host: replica.spawn("hero"), events, at };
}

export const near = (value, digits = 6) => expect.closeTo(value, digits);
export const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringMatching(words) });

/** The largest step back between two frames of one clip, in clip time. */
export function largestRewind(screen, name) {
  const positions = screen.history(name).map(({ cycle, time, playback }) => cycle * playback.clip.duration + time);
  return Math.max(0, ...positions.slice(1).map((position, i) => positions[i] - position));
}
