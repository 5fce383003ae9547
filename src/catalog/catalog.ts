import { checkArray, checkObject } from "../base/checks.ts";
import { crc32 } from "../base/crc32.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { type Limits, overLimit, resolveLimits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { suggestNames } from "../base/nearest.ts";
import { checkClipInfo, sameClip } from "./clip-info.ts";
import { Pin } from "./pin.ts";
import type { BlendSpace, ClipInfo, Control } from "./types.ts";

interface Versions {
  current: Pin;
  readonly all: Map<string, Pin>;
}

/**
 * Every version of every clip that may be played. It holds no content.
 *
 * @example
 * const catalog = new Catalog([{ name: "wave", version: "1", duration: 1.2 }]);
 */
export class Catalog {
  /** @internal In the order of first publication. */
  readonly pins: Pin[] = [];
  /** @internal Grows with each publication that changes anything. */
  revision = 0;
  /** @internal For each pin, the revision that last published it. */
  readonly revisions: number[] = [];
  readonly #byName = new Map<string, Versions>();
  /** @internal */
  readonly limits: Readonly<Limits>;

  /** Publishes `clips` in order. `limits` should be the authority's. */
  constructor(clips: Iterable<ClipInfo> = [], options: { limits?: Partial<Limits> } = {}) {
    this.limits = resolveLimits(options.limits);
    for (const clip of clips) this.publish(clip);
  }

  /** Makes `clip` the current version of its name. Earlier versions stay resolvable. */
  publish(clip: ClipInfo): void {
    const before = this.#byName.get(clip?.name)?.current;
    const infoBefore = before?.info;
    const pin = this.adopt(clip, true);
    if (pin === before && pin.info === infoBefore) return;
    (this.#byName.get(pin.info.name) as Versions).current = pin;
    this.revisions[pin.index] = ++this.revision;
  }

  /** Pins the current versions of its clips. It is then a clip of duration 1, guarded if any of them is. */
  publishBlend(space: BlendSpace): void {
    const name = checkName(checkObject(space, "A blend space").name, "a blend space's name", this.limits);
    const what = `Blend space ${quote(name)}`;
    const points = checkArray(space.points, `${what}: points`).map((given) => {
      const point = checkObject(given, `${what}: a point`);
      const clip = checkName(point.clip, `${what}: a point's clip`, this.limits);
      return { clip, version: this.resolve(clip, undefined, `${what}: `).info.version, at: point.at };
    });
    const { defaults, clientMay, sync } = space;
    this.#publishHashed({ name, duration: 1, points, defaults, clientMay, sync });
  }

  /**
   * Publishes an aim, a reach or a morph. It needs no download: a model's `load` and `pose` take it whoever published it.
   *
   * @example
   * catalog.publishControl({ name: "look", aim: { joints: ["@chest", "@head"] } });
   * hero.play("look", { track: "eyes", target: [2, 1.6, 5] });
   */
  publishControl(control: Control): void {
    const { name, defaults, ...action } = checkObject(control, "A control");
    this.#publishHashed({ name, duration: 0, defaults, control: action });
  }

  /** Without a version, the current one. */
  get(name: string, version?: string): ClipInfo | undefined {
    return this.find(name, version)?.info;
  }

  /** The names of its clips, blend spaces and controls, in the order of first publication. */
  names(): string[] {
    return [...this.#byName.keys()];
  }

  /** @internal */
  find(name: string, version?: string): Pin | undefined {
    const versions = this.#byName.get(name);
    return version === undefined ? versions?.current : versions?.all.get(version);
  }

  /** @internal As `find`, but says what there is instead. */
  resolve(name: string, version?: string, context = ""): Pin {
    const pin = this.find(name, version);
    if (pin) return pin;
    const versions = this.#byName.get(name);
    const problem = versions
      ? `Clip ${quote(name)} has no version ${quote(version ?? "")}. The current one is ${quote(versions.current.info.version)}.`
      : `There is no clip ${quote(name)}.${suggestNames(name, this.#byName.keys()) || " The catalog is empty."}`;
    throw new PlayheadError("unknown-clip", context + problem);
  }

  /** @internal Makes a version resolvable. It becomes the current one only if its name is new. */
  adopt(clip: unknown, mayMoveUri = false): Pin {
    const info = checkClipInfo(clip, this.limits);
    const known = this.find(info.name, info.version);
    if (known) {
      if (!sameClip(known.info, info)) {
        const message = `Clip ${quote(info.name)} version ${quote(info.version)} is already published with other data. Give it a new version.`;
        throw new PlayheadError("frozen-clip", message);
      }
      if (mayMoveUri && known.info.uri !== info.uri) known.info = info;
      return known;
    }
    if (this.pins.length >= this.limits.clipVersions)
      throw overLimit("The count of clip versions", this.limits, "clipVersions");
    const pin = new Pin(info, this.pins.length, this.#partsOf(info));
    this.pins.push(pin);
    const versions = this.#byName.get(info.name) ?? { current: pin, all: new Map() };
    this.#byName.set(info.name, versions);
    versions.all.set(info.version, pin);
    this.revisions.push(++this.revision);
    return pin;
  }

  /** An entry with no content of its own gets a hash of itself as its version. */
  #publishHashed(entry: object): void {
    const clip = checkClipInfo({ ...entry, version: "0" }, this.limits);
    const bytes = new TextEncoder().encode(JSON.stringify(clip));
    const version = [crc32(bytes), crc32(bytes.reverse())].map((half) => half.toString(16).padStart(8, "0")).join("");
    this.publish({ ...clip, version });
  }

  #partsOf({ name, points, sync }: ClipInfo): Pin[] | undefined {
    const context = `Blend space ${quote(name)}: `;
    const parts = points?.map(({ clip, version }) => {
      const part = this.resolve(clip, version, context);
      if (part.info.points) throw new PlayheadError("bad-argument", `${context}${quote(clip)} is itself a blend space`);
      if (part.info.control) throw new PlayheadError("bad-argument", `${context}${quote(clip)} is a control`);
      return part;
    });
    const markers = parts?.flatMap((part) => part.markers.map(({ marker }) => marker.name)) ?? [];
    if (sync !== undefined && !markers.includes(sync)) {
      const problem = `none of its clips has the sync marker ${quote(sync)}.${suggestNames(sync, markers)}`;
      throw new PlayheadError("bad-argument", context + problem);
    }
    return parts;
  }
}
