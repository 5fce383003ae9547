import { quote } from "../../src/base/errors.ts";
import { notifyAbout } from "./notices.ts";

/** Calls `go` with the instant that the address names, as in #12.5, now and whenever it changes. */
export function followLinks(duration: number, go: (time: number) => void): void {
  function follow(): void {
    const { hash } = location;
    const time = /^#\d*\.?\d+$/.test(hash) ? Number(hash.slice(1)) : undefined;
    let problem = "";
    if (hash && time === undefined) {
      problem = `The address ends in ${quote(hash)}, which is no time. Write seconds with a point, as in #12.5.`;
    } else if (time !== undefined && time > duration + 0.001) {
      problem = `The address asks for ${time} s, but the recording ends at ${duration.toFixed(1)} s.`;
    }
    notifyAbout("address", problem);
    if (time !== undefined) go(time);
  }
  addEventListener("hashchange", follow);
  follow();
}
