const SLOWEST_STEP_MS = 50;

let frameTime: number | undefined;

/** Seconds. It stands still during a step, so that all the replicas of a page pose for the same instant. */
export const now = (): number => frameTime ?? performance.now() / 1000;

/** Calls `step` and `draw` on each frame. `step` goes on when frames are rare or the tab is hidden. */
export function runLoop(step: (elapsed: number) => void, draw: () => void): void {
  let steppedAt = now();
  function advance(): void {
    frameTime = now();
    const elapsed = frameTime - steppedAt;
    steppedAt = frameTime;
    try {
      step(elapsed);
    } finally {
      frameTime = undefined;
    }
  }
  requestAnimationFrame(function frame() {
    advance();
    draw();
    requestAnimationFrame(frame);
  });
  setInterval(() => now() - steppedAt > SLOWEST_STEP_MS / 2000 && advance(), SLOWEST_STEP_MS / 2);
}
