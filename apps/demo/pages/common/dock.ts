// The inspector's place on every page: beside or below the page, so that it covers no control.
import type { Replica } from "playhead";
import { type Inspector, mountInspector } from "playhead/inspector";
import type { Clip } from "playhead/pose";

const dock = document.getElementById("dock") as HTMLElement;
const opener = document.getElementById("open-dock") as HTMLButtonElement;
const choice = dock.querySelector("select") as HTMLSelectElement;
const replicas = new Map<string, Replica<Clip>>();
let inspector: Inspector | undefined;

/** The inspector runs while the dock is closed too, so that it has the refusals from before it was opened. */
function inspectChoice(): void {
  inspector?.close();
  inspector = mountInspector(replicas.get(choice.value) as Replica<Clip>, { parent: dock });
}

/** Lets the inspector show this replica. It takes the place of an earlier one with the same name. */
export function offerToInspector(name: string, replica: Replica<Clip>): void {
  if (!replicas.has(name)) choice.add(new Option(name));
  replicas.set(name, replica);
  choice.hidden = replicas.size === 1;
  opener.hidden = false;
  if (choice.value === name) inspectChoice();
}

choice.addEventListener("change", inspectChoice);
opener.addEventListener("click", () => {
  dock.hidden = !dock.hidden;
  opener.ariaExpanded = String(!dock.hidden);
});
