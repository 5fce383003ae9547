import type { Setup } from "../messages.ts";
import { loadCharacter } from "./common/character.ts";
import { showProblem } from "./common/dom.ts";
import { requireWebGL } from "./common/stage.ts";

const PAGES = {
  "/": () => import("./sync/page.ts"),
  "/lifecycle": () => import("./lifecycle/page.ts"),
  "/arena": () => import("./arena/page.ts"),
  "/rigs": () => import("./rigs/page.ts"),
  "/crowd": () => import("./crowd/page.ts"),
};

async function start(): Promise<void> {
  const path = location.pathname as keyof typeof PAGES;
  const tab = document.querySelector(`nav a[href="${path}"]`) as HTMLElement;
  tab.ariaCurrent = "page";
  document.title = `${tab.textContent} · Playhead`;
  requireWebGL();
  const setup: Setup = await (await fetch("/setup.json")).json();
  (document.getElementById("model") as HTMLElement).textContent = setup.ownModel ?? "";
  const [{ show }, character] = await Promise.all([PAGES[path](), loadCharacter(setup)]);
  const handles = await show(document.querySelector("main") as HTMLElement, character, setup);
  // For the browser's console, and for tests.
  Object.assign(window, { demo: handles });
}

// A page that comes back from the browser's cache has lost its sockets.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
start().catch((error) => {
  document.querySelector("main")?.replaceChildren();
  showProblem(`The demo cannot start: ${error?.message ?? error}`);
});
