import type { Marker } from "../catalog/types.ts";

/**
 * The markers in an animation's `extras`, not yet checked. Other tools keep data of their own under the same key;
 * that gives "foreign", since it must not keep a model from loading.
 */
export function markersInExtras(extras: unknown): Marker[] | "foreign" | undefined {
  let markers = (extras as { markers?: unknown } | null | undefined)?.markers;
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
