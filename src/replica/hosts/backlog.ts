import { PlayheadError } from "../../base/errors.ts";
import type { Limits } from "../../base/limits.ts";
import { overLimit } from "../../base/limits.ts";
import type { Pin } from "../../catalog/pin.ts";
import { advance } from "../../playback/advance.ts";
import type { Command } from "../../playback/commands.ts";
import { traitsOf } from "../../playback/commands.ts";
import { awaitsPin, withPin } from "../../playback/play-call.ts";
import type { Records } from "../../playback/record.ts";
import { reduce } from "../../playback/reduce.ts";

/** A local host's commands since its first play that had to wait for the catalog, to be run again once that has come. */
export class Backlog {
  /** The host's records before the first of them. */
  readonly #start: Records;
  readonly #commands: { readonly command: Command; readonly at: number }[] = [];
  readonly #limits: Readonly<Limits>;

  constructor(start: Records, limits: Readonly<Limits>) {
    this.#start = start;
    this.#limits = limits;
  }

  /** Throws when it is full. Games call setters on every frame, so a long backlog keeps only the latest of each. */
  add(command: Command, at: number): void {
    const commands = this.#commands;
    const most = this.#limits.requestsOutOfOrder;
    if (commands.length >= most / 2 && traitsOf(command).merges) {
      const last = commands.findLastIndex(
        ({ command: { type, epoch } }) => type === command.type && epoch === command.epoch,
      );
      if (last >= 0) commands.splice(last, 1);
    }
    if (commands.length >= most) {
      throw overLimit(
        "The count of commands that wait for the authority's catalog",
        this.#limits,
        "requestsOutOfOrder",
      );
    }
    commands.push({ command, at });
  }

  copy(): Backlog {
    const copy = new Backlog(this.#start, this.#limits);
    copy.#commands.push(...this.#commands);
    return copy;
  }

  /** The records at `now`, had the catalog been there. A play that it refuses is left out and reported. */
  run(resolve: (name: string, version?: string) => Pin, report: (error: PlayheadError) => void, now: number): Records {
    let records = this.#start;
    for (const { command, at } of this.#commands) {
      try {
        records = reduce(
          advance(records, at),
          awaitsPin(command) ? withPin(command, resolve, this.#limits) : command,
          at,
        );
      } catch (cause) {
        if (!(cause instanceof PlayheadError)) throw cause;
        report(cause);
      }
    }
    return advance(records, now);
  }
}
