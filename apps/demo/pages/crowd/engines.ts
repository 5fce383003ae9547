import { type Catalog, type Evaluator, Replica } from "playhead";
import type { Clip } from "playhead/pose";
import { type Crowd, threeCrowd, threeEvaluator } from "playhead/three";
import { AnimationMixer, Group, type Object3D, type Skeleton, SkinnedMesh, type Vector3 } from "three";
import type { Character, Figure } from "../common/character.ts";
import { loadClip } from "../common/client.ts";

/** One way to animate and draw many figures. */
export interface Engine {
  readonly root: Object3D;
  /** Returns the function that removes the figure. */
  add(place: Vector3, clip: string, phase: number): () => void;
  /** Does all that stands between the clock and skinning matrices. */
  update(elapsed: number): void;
}

/** `animate` starts a clone's clip, and returns what stops it. `advance` moves all clips on. */
function cloneEngine(
  character: Character,
  animate: (figure: Figure, clip: string, phase: number) => () => void,
  advance: (elapsed: number) => void,
): Engine {
  const root = new Group();
  const skeletons = new Set<Skeleton>();
  return {
    root,
    add(place, clip, phase) {
      const figure = character.make();
      const own: Skeleton[] = [];
      figure.root.position.copy(place);
      figure.body.traverse((object) => object instanceof SkinnedMesh && own.push(object.skeleton));
      for (const skeleton of own) skeletons.add(skeleton);
      root.add(figure.root);
      const stop = animate(figure, clip, phase);
      return () => {
        stop();
        figure.root.removeFromParent();
        for (const skeleton of own) if (skeletons.delete(skeleton)) skeleton.dispose();
      };
    },
    update(elapsed) {
      advance(elapsed);
      root.updateMatrixWorld();
      for (const skeleton of skeletons) skeleton.update();
    },
  };
}

export function mixerEngine(character: Character): Engine {
  const mixers = new Set<AnimationMixer>();
  function animate({ body }: Figure, name: string, phase: number) {
    const mixer = new AnimationMixer(body);
    const clip = character.animations.get(name);
    if (clip) mixer.clipAction(clip).play().time = phase * clip.duration;
    mixers.add(mixer);
    return () => void mixers.delete(mixer);
  }
  return cloneEngine(character, animate, (elapsed) => {
    for (const mixer of mixers) mixer.update(elapsed);
  });
}

/** Local hosts: Playhead needs no server. */
export class Players {
  readonly replica: Replica<Clip>;
  readonly #catalog: Catalog;
  #spawned = 0;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    this.replica = new Replica<Clip>({ catalog, load: loadClip });
  }

  /** Returns the function that stops it. */
  start(evaluator: Evaluator<Clip> & { dispose(): void }, clip: string, phase: number): () => void {
    const host = this.replica.spawn(`figure ${++this.#spawned}`);
    host.attach(evaluator);
    host.play(clip, { loop: true, from: phase * (this.#catalog.get(clip)?.duration ?? 0) });
    return () => {
      host.detach();
      host.destroy();
      evaluator.dispose();
    };
  }
}

export function evaluatorEngine(character: Character, players: Players, direct: boolean): Engine {
  return cloneEngine(
    character,
    ({ body, humanoid }, clip, phase) => players.start(threeEvaluator(body, { direct, humanoid }), clip, phase),
    () => players.replica.update(),
  );
}

/** Throws for a model that a crowd cannot draw. */
export function crowdEngine(character: Character, players: Players): Engine & { crowd: Crowd } {
  const { root, humanoid } = character.make();
  const crowd = threeCrowd(root, { humanoid });
  return {
    crowd,
    root: crowd.object,
    add(place, clip, phase) {
      const member = crowd.add();
      member.position.copy(place);
      return players.start(member, clip, phase);
    },
    update() {
      players.replica.update();
      crowd.object.updateMatrixWorld();
    },
  };
}
