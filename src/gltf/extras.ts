import { PlayheadError } from "../base/errors.ts";
import type { Marker } from "../catalog/types.ts";
import { weighJson } from "../files/json.ts";

/** Room for the most markers that a model may have, once parsed. */
const MOST_TEXT_WEIGHT = 48 * 2 ** 20;

export type ExtrasMarkers = Marker[] | "foreign" | undefined;

/**
 * The markers in each animation's `extras`, not yet checked. Other tools keep data of their own under the same key;
 * that gives "foreign", since it must not keep a model from loading.
 */
export function markersInExtras(allExtras: readonly unknown[], label: string): ExtrasMarkers[] {
  let room = MOST_TEXT_WEIGHT;
  return allExtras.map((extras) => {
    const markers = (extras as { markers?: unknown } | null | undefined)?.markers;
    if (typeof markers === "string") room -= weighJson(new TextEncoder().encode(markers), room);
    if (room >= 0) return readMarkers(markers);
    throw new PlayheadError("limit", `${label}: extras.markers would unpack to over ${MOST_TEXT_WEIGHT / 2 ** 20} MiB`);
  });
}

function readMarkers(given: unknown): ExtrasMarkers {
  let markers = given;
  if (markers == null) return undefined;
  try {
    // Blender's custom properties hold lists of objects only as text.
    if (typeof markers === "string") markers = JSON.parse(markers);
  } catch {
    return "foreign";
  }
  if (!Array.isArray(markers)) return "foreign";
  const isOurs =
    markers.length === 0 || markers.some((marker) => marker?.name !== undefined && marker.time !== undefined);
  return isOurs ? markers : "foreign";
}
