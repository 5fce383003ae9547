import type { Replica } from "playhead";
import type { Clip } from "playhead/pose";
import type { Fighter } from "../../messages.ts";
import { Trail } from "../../trail.ts";

/** The other fighters, each where it was at the instant that its host shows. So a body stays with its pose. */
export class Others {
  readonly #replica: Replica<Clip>;
  #known = new Map<string, { fighter: Fighter; trail: Trail }>();

  constructor(replica: Replica<Clip>) {
    this.#replica = replica;
  }

  /** Takes a snapshot of all of them. */
  receive(fighters: Fighter[]): void {
    const entries = fighters.map((fighter) => {
      const trail = this.#known.get(fighter.id)?.trail ?? new Trail(fighter.at, fighter);
      trail.add(fighter.at, fighter);
      return [fighter.id, { fighter, trail }] as const;
    });
    this.#known = new Map(entries);
  }

  shown(): Fighter[] {
    return Array.from(this.#known.values(), ({ fighter, trail }) => {
      const at = this.#replica.host(fighter.id).viewTime() ?? fighter.at;
      return { ...fighter, ...trail.sample(at) };
    });
  }
}
