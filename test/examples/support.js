import { expect } from "vitest";

export { freePort } from "../../examples/cluster/processes.mjs";

/** Long enough for a first page load on a busy machine that draws in software. */
export const PATIENT = { timeout: 90_000, interval: 100 };
export const SMALL = { viewport: { width: 480, height: 270 } };

/** Calls `measure` on the pixels of the page's canvas, inside a frame, while WebGL still has them. */
function readCanvas(page, measure) {
  return page.evaluate(`new Promise((resolve) => requestAnimationFrame(() => {
    const source = document.querySelector("canvas");
    if (!source?.width) return resolve(undefined);
    const pen = new OffscreenCanvas(240, 135).getContext("2d");
    pen.drawImage(source, 0, 0, 240, 135);
    resolve((${measure})(new Uint32Array(pen.getImageData(0, 0, 240, 135).data.buffer), 240));
  }))`);
}

/** How many shapes stand side by side, how wide they are together, and a hash of the picture. */
export function picture(page) {
  return readCanvas(page, (pixels, width) => {
    const filled = new Array(width).fill(false);
    let hash = 0;
    pixels.forEach((pixel, i) => {
      filled[i % width] ||= pixel !== pixels[0];
      hash = (Math.imul(hash, 31) + pixel) | 0;
    });
    const figures = filled.filter((column, x) => column && !filled[x - 1]).length;
    return { figures, width: filled.filter(Boolean).length, hash };
  });
}

/** Waits until something is drawn and keeps changing, which a character that merely appears does not. */
export async function expectMovement(page, errors) {
  const seen = new Set();
  await expect
    .poll(async () => {
      if (errors.length > 0) return Infinity;
      const now = await picture(page);
      if (now?.figures > 0) seen.add(now.hash);
      return seen.size;
    }, PATIENT)
    .toBeGreaterThan(5);
  expect(errors).toEqual([]);
}
