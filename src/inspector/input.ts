const POINTER_EVENTS = ["click", "dblclick", "contextmenu", "pointerdown", "mousedown", "touchstart", "wheel"];

/** Using the panel must not steer the game. Releases pass, or a key or button held before would stick. */
export function shieldGame(panel: HTMLElement): void {
  for (const type of POINTER_EVENTS) {
    panel.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  }
  panel.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    const isPressing = event.key === " " || event.key === "Enter";
    if (isTyping || isPressing) event.stopPropagation();
  });
}

/** A clicked button takes no focus, so that the keys go on doing what they did. Tab still reaches it. */
export function keepButtonsUnfocused(root: HTMLElement): void {
  root.addEventListener("mousedown", (event) => {
    if (!(event.target as Element).closest("button, summary")) return;
    event.preventDefault();
    root.querySelector<HTMLElement>(":focus")?.blur();
  });
}
