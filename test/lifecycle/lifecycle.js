import { Catalog, Replica } from "playhead";
import { census, RecordingEvaluator, TestLoader, VirtualTime } from "playhead/testing";
import { expect } from "vitest";
import { PlainHost } from "./plain-host.js";
import { BLEND, CLIPS, HOSTS, TRACKS } from "./steps.js";

const pinOf = ({ name, version }) => `${name}@${version}`;

/** A replica whose meshes and clips come when the steps say, beside plain hosts that have everything at once. */
export class Lifecycle {
  time = new VirtualTime();
  loader = new TestLoader(this.time, (clip) => ({ ...clip, byteLength: 1 }));
  catalog = new Catalog(Object.entries(CLIPS).map(([name, duration]) => ({ name, version: "1", duration })));
  hosts = new Map();
  worldPauses = new Set();
  shown = new Set();
  /** Stopped or superseded before they were ever shown. */
  unseen = new Set();
  screens = [];
  problems = [];

  constructor() {
    this.publish({ clip: BLEND.name });
    this.loader.delay = Infinity;
    this.replica = new Replica({
      catalog: this.catalog,
      nowSeconds: () => this.time.now,
      load: this.loader.load,
      // Nothing that is unused may stay.
      contentBudget: 0,
    });
    this.replica.on("error", (error) => /content-failed|incompatible/.test(error.code) || this.problems.push(error));
    for (const id of HOSTS) this.hosts.set(id, { real: this.replica.spawn(id), plain: new PlainHost() });
  }

  play({ host, clip, options, type }) {
    const { real, plain } = this.hosts.get(host);
    // Which of several scheduled plays a queue follows is not promised, nor is a track's room for them endless.
    const scheduled = real.playbacks().filter(({ track, state }) => track === options.track && state === "scheduled");
    if (scheduled.length > (options.delay ? 0 : 10)) return;
    const info = this.catalog.get(clip);
    const parts = this.#partsOf(info).map((part) => ({ pin: pinOf(part), duration: part.duration }));
    const before = plain.current(options.track) && real.track(options.track);
    real[type](clip, options);
    plain.play({ name: clip, duration: info.duration, parts }, options, type === "queue");
    // A queue behind a loop at its very edge ends that at once, which is no withdrawal.
    if (type === "play" && before && before !== real.track(options.track)) this.#withdraw(before);
  }

  queue(step) {
    this.play(step);
  }

  command({ host, track, name, value, fade }) {
    const { real, plain } = this.hosts.get(host);
    const playback = real.track(track);
    const isLive = playback?.state === "playing" || playback?.state === "holding";
    expect(isLive, `whether ${host} plays on ${track}`).toBe(plain.current(track) !== undefined);
    if (!isLive || (name === "setBlend" && !playback.clip.points)) return;
    playback[name](value, fade);
    plain.command(track, name, value);
    if (name === "stop") this.#withdraw(playback);
  }

  pause({ host, name, reason }) {
    const pauses = host === "world" ? this.worldPauses : this.hosts.get(host).plain.pauses;
    (host === "world" ? this.replica : this.hosts.get(host).real)[name](reason);
    pauses[name === "pause" ? "add" : "delete"](reason);
  }

  respawn({ host }) {
    this.#destroy(host);
    this.hosts.set(host, { real: this.replica.spawn(host), plain: new PlainHost() });
  }

  clone({ host }) {
    const { real, plain } = this.hosts.get(HOSTS.find((id) => id !== host));
    this.#destroy(host);
    this.hosts.set(host, { real: real.clone(host), plain: plain.clone() });
  }

  publish({ clip }) {
    if (clip === BLEND.name) {
      this.catalog.publishBlend({ name: clip, points: BLEND.clips.map((clip, at) => ({ clip, at: [at] })) });
      return;
    }
    const { version, duration } = this.catalog.get(clip);
    this.catalog.publish({ name: clip, version: `${Number(version) + 1}`, duration: duration * 1.0713 });
  }

  attach({ host, key }) {
    const check = ({ name }) => (key === "legless" && name === "walk" ? "has no legs" : undefined);
    const screen = new RecordingEvaluator(this.time, { key, check });
    this.hosts.get(host).screen = screen;
    this.hosts.get(host).real.attach(screen);
    this.screens.push(screen);
  }

  detach({ host }) {
    this.hosts.get(host).real.detach();
  }

  async load({ index, ending }) {
    const pending = this.loader.pending();
    pending[index % pending.length]?.[ending]();
    await this.time.advance(0);
  }

  /** Runs frames at least every 0.25 s, and one at the end. */
  async wait({ seconds }) {
    let left = seconds;
    do {
      const step = Math.min(left, 0.25);
      left -= step;
      await this.time.advance(step);
      if (this.worldPauses.size === 0) for (const { plain } of this.hosts.values()) plain.advance(step);
      this.replica.update();
      for (const screen of this.screens) this.#checkFrames(screen);
    } while (left > 0);
  }

  /** Lets everything arrive, compares the pictures, and takes it all down again. */
  async finish() {
    for (const host of [...HOSTS, "world"]) {
      for (const reason of ["menu", "stun"]) this.pause({ host, name: "resume", reason });
    }
    for (const host of HOSTS) this.attach({ host, key: "whole" });
    this.loader.delay = 0;
    this.loader.finish();
    await this.wait({ seconds: 0.25 });
    for (let waited = 0; this.replica.metrics().pending > 0 && waited < 60; waited++) await this.wait({ seconds: 1 });
    for (const seconds of [1.25, 1, 3]) {
      await this.wait({ seconds });
      for (const host of HOSTS) for (const track of TRACKS) this.#compare(host, track);
    }
    for (const host of HOSTS) this.#destroy(host);
    await this.wait({ seconds: 0.5 });
    expect(this.problems).toEqual([]);
    expect(this.replica.metrics()).toMatchObject({ resurrections: 0, pending: 0, contentBytes: 0 });
    expect(Object.entries(census(this.replica)).filter(([, size]) => size > 0)).toEqual([]);
  }

  #compare(host, track) {
    const { plain, screen } = this.hosts.get(host);
    const expected = plain.current(track);
    const layers = screen.layers.filter((layer) => layer.track === track);
    const what = `${host}'s ${track} at ${this.time.now} s`;
    if (!plain.isSettled(track)) return;
    if (expected?.lateBind === "expireIfMissed" && layers.length === 0) return;
    // A loop that stands on a cycle's boundary is at the end of one and the start of the next.
    const isOnBoundary = expected?.cycles === Infinity && Math.abs(expected.fraction - 0.5) > 0.5 - 1e-9;
    const shown = layers.map(({ content, time, weight }) => {
      const isAtEdge = Math.min(time, content.duration - time) < 1e-6;
      return [pinOf(content), isOnBoundary && isAtEdge ? "boundary" : time, weight];
    });
    const timeOf = (time) => (isOnBoundary ? "boundary" : expect.closeTo(time, 3));
    expect(shown, what).toEqual(
      plain.layers(track).map(({ pin, time, weight }) => [pin, timeOf(time), expect.closeTo(weight, 3)]),
    );
  }

  #checkFrames(screen) {
    for (const { playback, content, track } of screen.layers) {
      if (screen.frames.at(-1).at !== this.time.now) break;
      if (this.unseen.has(playback)) throw new Error(`${playback.id} is shown, but was withdrawn before it ever was`);
      if (!this.#partsOf(playback.clip).some((part) => pinOf(part) === pinOf(content)))
        throw new Error(`${track} shows ${pinOf(content)} for ${pinOf(playback.clip)}`);
      this.shown.add(playback);
    }
  }

  #partsOf(info) {
    return info.points?.map(({ clip, version }) => this.catalog.get(clip, version)) ?? [info];
  }

  #withdraw(playback) {
    if (!this.shown.has(playback)) this.unseen.add(playback);
  }

  #destroy(host) {
    const { real } = this.hosts.get(host);
    for (const playback of real.playbacks()) this.#withdraw(playback);
    real.destroy();
  }
}
