import type { Object3D } from "three";

/**
 * Notices when a group holds another model than before. React calls no ref for that, and not every release of React
 * Three Fiber tells three.js's listeners. It looks no deeper than the top of each loaded file, and passes over
 * unnamed objects, so that a prop or a particle costs no new evaluator.
 */
export class ModelWatch {
  readonly #root: Object3D;
  readonly #parts: Object3D[] = [];
  #count = 0;
  #hasChanged = false;

  constructor(root: Object3D) {
    this.#root = root;
    this.hasChanged();
  }

  /** Since the last call. */
  hasChanged(): boolean {
    this.#count = 0;
    this.#hasChanged = false;
    this.#visit(this.#root);
    if (this.#count === this.#parts.length) return this.#hasChanged;
    this.#parts.length = this.#count;
    return true;
  }

  #visit({ children }: Object3D): void {
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      const isLoaded = "isBone" in child || (typeof child.userData.name === "string" && !("isGroup" in child));
      if (isLoaded || child.name !== "") {
        this.#hasChanged ||= this.#parts[this.#count] !== child;
        this.#parts[this.#count++] = child;
      }
      if (!isLoaded) this.#visit(child);
    }
  }
}
