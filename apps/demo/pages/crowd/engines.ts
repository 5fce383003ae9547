import { type Catalog, Replica } from "playhead";
import type { Clip } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import { AnimationMixer, Group, type Skeleton, SkinnedMesh } from "three";
import type { Character, Figure } from "../common/character.ts";
import { loadClip } from "../common/client.ts";

const SPACING = 1.05;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export const crowdRadius = (count: number): number => SPACING * Math.sqrt(count) + 0.5;

/** One way to animate figures. `start` returns the function that undoes it. */
export interface Engine {
  start(figure: Figure, clip: string, phase: number): () => void;
  update(elapsed: number): void;
}

export function mixerEngine({ animations }: Character): Engine {
  const mixers = new Set<AnimationMixer>();
  return {
    start({ body }, name, phase) {
      const mixer = new AnimationMixer(body);
      const clip = animations.get(name);
      if (clip) mixer.clipAction(clip).play().time = phase * clip.duration;
      mixers.add(mixer);
      return () => mixers.delete(mixer);
    },
    update(elapsed) {
      for (const mixer of mixers) mixer.update(elapsed);
    },
  };
}

/** Local hosts: Playhead needs no server. */
export async function playheadEngine(catalog: Catalog, clips: string[], direct: boolean): Promise<Engine> {
  const replica = new Replica<Clip>({ catalog, load: loadClip });
  await replica.preload(clips);
  return {
    start({ body }, clip, phase) {
      const host = replica.spawn(body.uuid);
      host.attach(threeEvaluator(body, { direct }));
      host.play(clip, { loop: true, from: phase * (catalog.get(clip)?.duration ?? 0) });
      return () => host.destroy();
    },
    update: () => replica.update(),
  };
}

/** The same figures in the same places, playing the same clips, whichever the engine. */
export class Crowd {
  readonly root = new Group();
  readonly #engine: Engine;
  readonly #character: Character;
  readonly #clips: string[];
  readonly #members: { figure: Figure; skeletons: Skeleton[]; stop(): void }[] = [];
  #animatedAt = performance.now();

  constructor(engine: Engine, character: Character, clips: string[]) {
    this.#engine = engine;
    this.#character = character;
    this.#clips = clips;
  }

  resize(count: number): void {
    for (const { figure, skeletons, stop } of this.#members.splice(count)) {
      stop();
      figure.root.removeFromParent();
      for (const skeleton of skeletons) skeleton.dispose();
    }
    for (let i = this.#members.length; i < count; i++) {
      const figure = this.#character.make();
      figure.root.position.setFromCylindricalCoords(SPACING * Math.sqrt(i), i * GOLDEN_ANGLE, 0);
      this.root.add(figure.root);
      const skeletons = new Set<Skeleton>();
      figure.body.traverse((object) => object instanceof SkinnedMesh && skeletons.add(object.skeleton));
      const stop = this.#engine.start(figure, this.#clips[i % this.#clips.length], (i * 0.37) % 1);
      this.#members.push({ figure, skeletons: [...skeletons], stop });
    }
  }

  /** Does all that stands between the clock and skinning matrices. Returns the milliseconds that it took. */
  animate(): number {
    const start = performance.now();
    this.#engine.update((start - this.#animatedAt) / 1000);
    this.#animatedAt = start;
    this.root.updateMatrixWorld();
    for (const { skeletons } of this.#members) for (const skeleton of skeletons) skeleton.update();
    return performance.now() - start;
  }
}
