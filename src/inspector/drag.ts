import { clamp } from "../base/numbers.ts";

/** Lets `handle` drag a fixed element about the window. The handle cannot leave it, even when the window shrinks. */
export function makeDraggable(frame: HTMLElement, handle: HTMLElement): void {
  let grip: { x: number; y: number } | undefined;
  handle.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || (event.target as Element).closest("button")) return;
    const { left, top } = frame.getBoundingClientRect();
    grip = { x: event.clientX - left, y: event.clientY - top };
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!grip) return;
    const left = clamp(clientX - grip.x, 0, innerWidth - frame.offsetWidth);
    const top = clamp(clientY - grip.y, 0, innerHeight - handle.offsetHeight);
    frame.style.left = `min(${left}px, 100vw - var(--width))`;
    frame.style.setProperty("--top", `min(${top}px, 100dvh - ${handle.offsetHeight}px)`);
  });
  handle.addEventListener("lostpointercapture", () => {
    grip = undefined;
  });
}
