import { printable } from "../base/errors.ts";

/** Strings among the children become text nodes, so a name is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(text: string, label: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", "", text);
  made.type = "button";
  made.title = label;
  made.ariaLabel = label;
  made.addEventListener("click", onClick);
  return made;
}

/** Leaves equal text alone, so that a reader's selection survives the next refresh. */
export function setText(node: Node, text: string): void {
  const shown = printable(text);
  if (node.textContent !== shown) node.textContent = shown;
}

/** As `replaceChildren`, but touches nothing when they are already in place. */
export function setChildren(parent: Element, children: readonly Element[]): void {
  const inPlace = parent.childElementCount === children.length && children.every((c, i) => parent.children[i] === c);
  if (!inPlace) parent.replaceChildren(...children);
}

/** A constructed sheet, unlike a style element, passes a page's content security policy. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
