import { Replica } from "playhead";

/**
 * A replica that decodes, acknowledges and pings like any other, so the server cannot tell the difference. It builds no
 * playbacks, and keeps only the revision that each host has reached by an unbroken chain of changes.
 */
export class LightReplica extends Replica {
  #revisions = new Map();

  connect(channel) {
    const revisions = this.#revisions;
    const mirror = {
      prepare() {},
      apply(entries) {
        for (const { kind, number, revision } of entries) {
          if (kind === "whole" || revision === revisions.get(number) + 1) revisions.set(number, revision);
        }
        return true;
      },
      dropUntold() {},
    };
    return Object.defineProperty(super.connect(channel), "mirror", { get: () => mirror, set() {} });
  }

  hasSameRevisionsAs(whole) {
    const { hosts } = whole.connection.mirror;
    return Array.from(hosts).every(([number, { revision }]) => this.#revisions.get(number) === revision);
  }
}
