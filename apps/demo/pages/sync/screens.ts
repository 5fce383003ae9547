// The two ways to put the server's character on a screen.
import { threeEvaluator } from "playhead/three";
import { type AnimationAction, AnimationMixer, LoopOnce, LoopRepeat } from "three";
import { CROSSFADE } from "../../rules.ts";
import type { Character, Figure } from "../common/character.ts";
import { type Client, type ClientOptions, openClient, type Shown, watched } from "../common/client.ts";
import { Game } from "../common/game.ts";
import type { Line } from "../common/line.ts";
import { now } from "../common/loop.ts";

export interface Screen {
  readonly figure: Figure;
  readonly shown: Shown | undefined;
  readonly status: "absent" | "offline" | "online";
  /** Starts afresh, as a client that knows nothing. */
  join(): void;
  leave(): void;
  /** Cuts the connection, and connects again after this long. */
  drop(seconds: number): void;
  update(): void;
}

export class PlayheadScreen implements Screen {
  readonly figure: Figure;
  shown: Shown | undefined;
  client: Client | undefined;
  readonly #open: () => Client;

  constructor(character: Character, game: Game, options: ClientOptions) {
    this.figure = character.make();
    this.#open = () => openClient(game, options);
  }

  get status() {
    return !this.client ? "absent" : this.client.connection.state === "open" ? "online" : "offline";
  }

  join(): void {
    this.leave();
    this.client = this.#open();
    const evaluator = watched(threeEvaluator(this.figure.body, { humanoid: this.figure.humanoid }), "base", (shown) => {
      this.shown = shown;
    });
    this.client.replica.host("hero").attach(evaluator);
  }

  leave(): void {
    this.client?.close();
    this.client = this.shown = undefined;
  }

  drop(seconds: number): void {
    this.client?.connection.reconnect(seconds);
  }

  update(): void {
    this.client?.replica.update();
  }
}

/** The usual way, done fairly: no call is lost, a joiner is told the clip, and a reconnect does not restart it. */
export class BroadcastScreen implements Screen {
  readonly figure: Figure;
  status: Screen["status"] = "absent";
  readonly #character: Character;
  readonly #line: Line;
  readonly #mixer: AnimationMixer;
  #game: Game | undefined;
  #retry: number | undefined;
  #playing: { id: string; action: AnimationAction } | undefined;
  #updatedAt = now();

  constructor(character: Character, line: Line) {
    this.figure = character.make();
    this.#character = character;
    this.#line = line;
    this.#mixer = new AnimationMixer(this.figure.body);
  }

  get shown() {
    return this.#playing && { id: this.#playing.id, time: this.#playing.action.time };
  }

  join(): void {
    this.leave();
    this.drop(0);
  }

  leave(): void {
    this.#hangUp("absent");
    this.#mixer.stopAllAction();
    this.#playing = undefined;
  }

  drop(seconds: number): void {
    this.#hangUp("offline");
    this.#retry = window.setTimeout(() => {
      const game = new Game("sync");
      const carry = this.#line.reliable();
      game.on("call", ({ id, clip, loop }) => carry(() => game === this.#game && this.#play(id, clip, loop)));
      this.#game = game;
    }, seconds * 1000);
  }

  update(): void {
    this.#mixer.update(now() - this.#updatedAt);
    this.#updatedAt = now();
  }

  #hangUp(status: Screen["status"]): void {
    this.status = status;
    clearTimeout(this.#retry);
    this.#game?.close();
    this.#game = undefined;
  }

  #play(id: string, name: string, loop: boolean): void {
    this.status = "online";
    const clip = this.#character.animations.get(name);
    if (!clip || id === this.#playing?.id) return;
    this.update();
    // The mixer's time in a loop of no length is NaN.
    const repeats = loop && clip.duration > 0;
    const action = this.#mixer
      .clipAction(clip)
      .reset()
      .setLoop(repeats ? LoopRepeat : LoopOnce, Infinity)
      .play();
    action.clampWhenFinished = true;
    if (this.#playing && this.#playing.action !== action) action.crossFadeFrom(this.#playing.action, CROSSFADE);
    this.#playing = { id, action };
  }
}
