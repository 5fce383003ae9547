import { el, setText } from "../common/dom.ts";
import { now } from "../common/loop.ts";

const SECONDS_AVERAGED = 2;
/** Frames a second, below which the page says that it is slow. */
const SLOW = 25;

/** How long this page's frames take. A packet that comes during a frame waits for its end, which skews every clock. */
export class FrameRate {
  readonly notice = el("span", "notice");
  /** In seconds. */
  interval = 0;
  #frames: number[] = [];

  constructor() {
    // The gap while a tab is hidden is no slow frame.
    document.addEventListener("visibilitychange", () => {
      this.#frames = [];
    });
  }

  countFrame(): void {
    const frames = this.#frames;
    frames.push(now());
    while (frames.length > 4 && now() - frames[1] > SECONDS_AVERAGED) frames.shift();
    if (frames.length < 4) return;
    this.interval = (now() - frames[0]) / (frames.length - 1);
    const rate = (1 / this.interval).toFixed(this.interval > 0.5 ? 1 : 0);
    const advice = "Packets wait for each frame, which skews the clocks. Amber is less than one frame off.";
    setText(this.notice, this.interval > 1 / SLOW ? `This page draws only ${rate} frames a second. ${advice}` : "");
  }
}
