import { threeEvaluator } from "playhead/three";
import type { Character, Figure } from "../common/character.ts";
import { type Client, openClient } from "../common/client.ts";
import { el, setText } from "../common/dom.ts";
import type { Game } from "../common/game.ts";
import { Pane } from "../common/pane.ts";

/** The veteran began before any new version was published. The newcomer plays whichever is current. */
const HOSTS = ["veteran", "newcomer"];
const PLACES = [-0.85, 0.85];

/** One client's view of the two dancers, with the pin that each plays. */
export class VersionsPane extends Pane {
  client: Client | undefined;
  readonly #name: string;
  readonly #game: Game;
  readonly #figures: Figure[];
  readonly #pins = HOSTS.map(() => el("p", "pin"));

  constructor(title: string, subtitle: string, game: Game, character: Character) {
    super(title, subtitle, PLACES);
    this.#name = title;
    this.#game = game;
    this.#figures = HOSTS.map(() => character.make());
    for (const [i, { root }] of this.#figures.entries()) this.view.scene.add(root.translateX(PLACES[i]));
    this.view.camera.position.set(0, 1.9, 4.8);
    this.view.camera.lookAt(0, 0.92, 0);
    this.view.leastAspect = 1.55;
    this.footer.append(el("div", "pins", ...this.#pins));
  }

  /** Starts afresh, as a client that knows nothing. */
  join(): void {
    this.client?.close();
    this.client = openClient(this.#game, { name: this.#name });
    const { replica } = this.client;
    for (const [i, { root, body, humanoid }] of this.#figures.entries()) {
      root.visible = false;
      replica.host(HOSTS[i]).attach(threeEvaluator(body, { humanoid }));
    }
    replica.on("firstPosePresented", ({ playback }) => {
      this.#figures[HOSTS.indexOf(playback.hostId)].root.visible = true;
    });
  }

  update(): void {
    if (!this.client) return;
    const { replica } = this.client;
    replica.update();
    const clips = HOSTS.map((id) => replica.host(id).track("base")?.clip);
    for (const [i, clip] of clips.entries()) {
      const isNew = i > 0 && clip?.name === clips[0]?.name;
      setText(this.#pins[i], clip ? `${clip.name}@${clip.version.slice(0, 6)}` : "joining", isNew ? "good" : "");
    }
  }
}
