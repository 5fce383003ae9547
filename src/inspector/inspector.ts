import { badArgument } from "../base/checks.ts";
import { PlayheadError } from "../base/errors.ts";
import { checkOptionNames } from "../base/options.ts";
import type { Replica } from "../replica/replica.ts";
import { styleSheet } from "./dom.ts";
import { makeDraggable } from "./drag.ts";
import { Panel } from "./panel.ts";
import { INSPECTOR_STYLES, TIMELINE_STYLES } from "./styles.ts";

/** Where the inspector goes. */
export interface InspectorOptions {
  /** It fills this element's width. Default: it floats over the page's top right corner, and can be dragged. */
  parent?: Element;
}

/** A mounted inspector. */
export interface Inspector {
  /** Takes it off the page and stops all its work. */
  close(): void;
}

/**
 * Shows what a replica's hosts are playing and why, with its clock estimate, traffic and metrics. It only reads.
 *
 * @example
 * ```js
 * if (import.meta.env.DEV) mountInspector(replica);
 * ```
 */
export function mountInspector<Content>(replica: Replica<Content>, options: InspectorOptions = {}): Inspector {
  if (typeof document === "undefined") {
    throw new PlayheadError("no-document", "The inspector needs a page. Elsewhere, print what explain(host) returns.");
  }
  if (typeof replica?.hosts !== "function" || typeof replica.connect !== "function") {
    throw badArgument("The first argument of mountInspector", "a Replica", replica);
  }
  checkOptionNames(options, "mountInspector", ["parent"]);
  const { parent } = options;
  if (parent !== undefined && typeof parent?.append !== "function") throw badArgument("parent", "an element", parent);

  const panel = new Panel(replica);
  const frame = document.createElement("playhead-inspector");
  frame.toggleAttribute("data-floating", !parent);
  if (!parent) makeDraggable(frame, panel.header);
  const shadow = frame.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [styleSheet(TIMELINE_STYLES + INSPECTOR_STYLES)];
  shadow.append(panel.element);
  (parent ?? document.body ?? document.documentElement).append(frame);

  let request = requestAnimationFrame(function onFrame(milliseconds) {
    request = requestAnimationFrame(onFrame);
    panel.refresh(milliseconds / 1000);
  });
  return {
    close() {
      cancelAnimationFrame(request);
      panel.dispose();
      frame.remove();
    },
  };
}
