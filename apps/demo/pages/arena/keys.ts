const DIRECTIONS: Record<string, [x: number, z: number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** The keyboard, by the keys' places, so that any layout works. */
export class Keys {
  readonly #down = new Set<string>();

  constructor(actions: Record<string, () => void>) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const isArrow = event.code.startsWith("Arrow");
      if (isArrow && event.target instanceof HTMLInputElement) return;
      if (isArrow) event.preventDefault();
      this.#down.add(event.code);
      if (!event.repeat) actions[event.code]?.();
    });
    addEventListener("keyup", ({ code }) => this.#down.delete(code));
    addEventListener("blur", () => this.#down.clear());
  }

  isDown(...codes: string[]): boolean {
    return codes.some((code) => this.#down.has(code));
  }

  /** Of length 1, or 0. */
  direction(): [x: number, z: number] {
    const held = [...this.#down].flatMap((code) => (DIRECTIONS[code] ? [DIRECTIONS[code]] : []));
    const [x, z] = [0, 1].map((axis) => Math.sign(held.reduce((sum, direction) => sum + direction[axis], 0)));
    const length = Math.hypot(x, z) || 1;
    return [x / length, z / length];
  }
}
