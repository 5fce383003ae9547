import { slider } from "./dom.ts";

/** A bad network, put in front of real sockets. Times are in milliseconds, each way. */
export class Line {
  latency: number;
  jitter: number;
  lossPercent: number;

  constructor(latency: number, jitter: number, lossPercent: number) {
    this.latency = latency;
    this.jitter = jitter;
    this.lossPercent = lossPercent;
  }

  /** For `connect`: loses, delays and so reorders packets. */
  readonly intercept = (_: Uint8Array, forward: () => void): void => {
    if (!this.#loses()) setTimeout(forward, this.#delay());
  };

  /** The same line under TCP: a lost message is sent again a round trip later, and none overtakes another. */
  reliable(): (deliver: () => void) => void {
    let queue = Promise.resolve();
    return (deliver) => {
      let delay = this.#delay();
      while (this.#loses()) delay += 2 * this.latency;
      const arrival = new Promise((resolve) => setTimeout(resolve, delay));
      queue = Promise.all([queue, arrival]).then(deliver).catch(reportError);
    };
  }

  sliders(): HTMLElement[] {
    const control = (
      label: string,
      key: "latency" | "jitter" | "lossPercent",
      max: number,
      step: number,
      unit: string,
    ) =>
      slider(label, { value: this[key], max, step, unit, onInput: (value) => Object.assign(this, { [key]: value }) });
    return [
      control("Latency", "latency", 500, 10, " ms"),
      control("Jitter", "jitter", 200, 5, " ms"),
      control("Loss", "lossPercent", 50, 1, " %"),
    ];
  }

  #loses(): boolean {
    return Math.random() * 100 < this.lossPercent;
  }

  #delay(): number {
    return Math.max(0, this.latency + this.jitter * (2 * Math.random() - 1));
  }
}
