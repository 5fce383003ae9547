import type { Replica } from "playhead";
import type { Clip } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import { Group, Mesh, MeshBasicMaterial, type Object3D, RingGeometry, Vector3 } from "three";
import type { Fighter, Place } from "../../messages.ts";
import { FULL_HEALTH, RING_RADIUS } from "../../rules.ts";
import type { Character, Figure } from "../common/character.ts";
import { el } from "../common/dom.ts";
import { now } from "../common/loop.ts";
import { disc, View } from "../common/stage.ts";

const RIPPLE = new RingGeometry(0.75, 1, 24).rotateX(-Math.PI / 2);
const RIPPLE_SECONDS = 0.6;
/** From the point on the floor that the camera follows: where it stands, and what it looks at. */
const CAMERA_OFFSET = new Vector3(0, 4.4, 8.6);
const CAMERA_AIM = new Vector3(0, 0.9, 0);
/** How far that point goes with the player, from the ring's middle. */
const CAMERA_FOLLOW = 0.8;
/** How high a fighter that was tipped over lies, so that its back is on the floor and not in it. */
const LYING_HEIGHT = 0.25;

interface Avatar {
  root: Object3D;
  /** Holds the figure, and turns about its feet. */
  pivot: Object3D;
  tag: HTMLElement;
  health: HTMLMeterElement;
  dispose(): void;
}

/** Lays a figure on its back, or stands it up again. */
function tip(pivot: Object3D, isDown: boolean, elapsed: number): void {
  pivot.rotation.x += ((isDown ? -Math.PI / 2 : 0) - pivot.rotation.x) * (1 - Math.exp(-8 * elapsed));
  pivot.position.y = -LYING_HEIGHT * Math.sin(pivot.rotation.x);
}

/** The picture of the arena: the floor, a figure and a tag for each fighter, and ripples. */
export class Ring extends View {
  readonly avatars = new Map<string, Avatar>();
  footsteps = 0;
  readonly #replica: Replica<Clip>;
  readonly #character: Character;
  readonly #guard: Figure;
  readonly #hasDeathClip: boolean;
  readonly #focus = new Vector3();
  readonly #ripples = new Set<{ mesh: Mesh<RingGeometry, MeshBasicMaterial>; radius: number; at: number }>();

  constructor(replica: Replica<Clip>, character: Character, guard: Figure, hasDeathClip: boolean) {
    super();
    this.#hasDeathClip = hasDeathClip;
    this.#replica = replica;
    this.#character = character;
    this.#guard = guard;
    const floors = [disc(RING_RADIUS + 0.7, "#3d4a86"), disc(RING_RADIUS + 0.6, "#252e55", 1)];
    this.scene.add(...floors, disc(3, "#29335e", 2), disc(1.2, "#2e3968", 3));
    replica.on("marker", ({ name, playback, data }) => {
      const root = this.avatars.get(playback.hostId)?.root;
      if (root && name === "impact") this.#ripple(root.position, 2, "#ffc53d");
      if (!root || name !== "footstep") return;
      this.#ripple(root.localToWorld(new Vector3(data === 0 ? 0.14 : -0.14, 0, 0)), 0.32, "#c9d6ff");
      this.footsteps++;
    });
  }

  update(elapsed: number, me: Fighter, others: Fighter[]): void {
    const fighters = [me, ...others];
    for (const [id, avatar] of this.avatars) if (!fighters.some((fighter) => fighter.id === id)) avatar.dispose();
    for (const fighter of fighters) {
      const { root, pivot, health } = this.avatars.get(fighter.id) ?? this.#add(fighter, fighter === me);
      root.position.set(fighter.x, 0, fighter.z);
      root.rotation.y = fighter.heading;
      health.value = fighter.health;
      if (!this.#hasDeathClip) tip(pivot, fighter.health <= 0, elapsed);
    }
    this.#follow(me, elapsed);
  }

  #follow({ x, z }: Place, elapsed: number): void {
    this.#focus.lerp(new Vector3(x, 0, z).multiplyScalar(CAMERA_FOLLOW), 1 - Math.exp(-4 * elapsed));
    this.camera.position.addVectors(this.#focus, CAMERA_OFFSET);
    this.camera.lookAt(this.#focus.clone().add(CAMERA_AIM));
  }

  override beforeDraw = (): void => {
    this.camera.updateMatrixWorld();
    for (const { root, tag } of this.avatars.values()) {
      const { x, y } = root.position.clone().setY(2).project(this.camera);
      Object.assign(tag.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
    }
    for (const ripple of this.#ripples) {
      const age = (now() - ripple.at) / RIPPLE_SECONDS;
      ripple.mesh.scale.setScalar(ripple.radius * Math.sqrt(age + 0.05));
      ripple.mesh.material.opacity = 0.7 * (1 - age);
      if (age < 1) continue;
      ripple.mesh.removeFromParent().material.dispose();
      this.#ripples.delete(ripple);
    }
  };

  showDamage(id: string, damage: number): void {
    const number = this.avatars.get(id)?.tag.appendChild(el("b", "damage", `−${damage}`));
    setTimeout(() => number?.remove(), 900);
  }

  #add({ id, name, hue }: Fighter, isMe: boolean): Avatar {
    const figure = id === "guard" ? this.#guard : this.#character.make();
    const pivot = figure.root;
    const base = disc(0.48, `hsl(${hue}, 45%, 36%)`, 4);
    const root = new Group().add(pivot, base);
    const health = Object.assign(el("meter"), { max: FULL_HEALTH, low: 40, optimum: FULL_HEALTH, ariaLabel: name });
    const tag = el("div", isMe ? "tag me" : "tag", isMe ? `${name} (you)` : name, health);
    const host = this.#replica.host(id);
    host.attach(threeEvaluator(figure.body, { humanoid: figure.humanoid }));
    const dispose = () => {
      host.detach();
      root.removeFromParent();
      base.geometry.dispose();
      base.material.dispose();
      tag.remove();
      this.avatars.delete(id);
    };
    this.scene.add(root);
    this.element.append(tag);
    const avatar = { root, pivot, tag, health, dispose };
    this.avatars.set(id, avatar);
    return avatar;
  }

  #ripple(position: Vector3, radius: number, color: string): void {
    // A hidden tab draws nothing, and so would never clear them away.
    if (document.hidden) return;
    const mesh = new Mesh(RIPPLE, new MeshBasicMaterial({ color, transparent: true, depthWrite: false }));
    mesh.position.copy(position).setY(0.01);
    this.scene.add(mesh);
    this.#ripples.add({ mesh, radius, at: now() });
  }
}
