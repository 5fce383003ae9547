type Child = Node | string;

/** An element. Strings become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className = "", ...children: Child[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** For calls on every frame: leaves the page alone when nothing has changed. */
export function setText(element: HTMLElement, text: string, tone?: string): void {
  if (element.textContent !== text) element.textContent = text;
  if (tone !== undefined && element.dataset.tone !== tone) element.dataset.tone = tone;
}

export function button(label: string, onClick: () => unknown, className = ""): HTMLButtonElement {
  const element = el("button", className, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

interface SliderOptions {
  value: number;
  min?: number;
  max: number;
  step: number;
  unit: string;
  onInput(value: number): void;
}

export function slider(label: string, { value, min = 0, max, step, unit, onInput }: SliderOptions): HTMLElement {
  const input = Object.assign(el("input"), { type: "range", min, max, step, value, ariaLabel: label });
  const shown = el("b", "", value + unit);
  input.addEventListener("input", () => {
    shown.textContent = input.value + unit;
    onInput(input.valueAsNumber);
  });
  return el("label", "slider", el("span", "", label), shown, input);
}

export const card = (title: string, ...children: Child[]) => el("section", "card", el("h2", "", title), ...children);

/** Lays out a page: what it shows in one line, the stage, and the controls beside it. */
export function layOut(main: HTMLElement, title: string, lead: Child[], stage: HTMLElement, cards: Child[]): void {
  const heading = el("div", "heading", el("h1", "", title), el("p", "lead", ...lead));
  main.replaceChildren(heading, stage, el("aside", "", ...cards));
}

export function showProblem(message: string): void {
  Object.assign(document.getElementById("problem") as HTMLElement, { textContent: message, hidden: false });
}
