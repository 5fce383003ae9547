/** Says for whom a load was asked. Its result is committed only to the playback that still matches all of it. */
export interface Ticket {
  /** The run of the authority, or of the replica, that made the playback. */
  readonly world: number;
  readonly hostGeneration: number;
  readonly epoch: number;
  readonly pin: string;
  readonly evaluatorGeneration: number;
}

export function sameTicket(a: Ticket, b: Ticket): boolean {
  return (
    a.world === b.world &&
    a.hostGeneration === b.hostGeneration &&
    a.epoch === b.epoch &&
    a.pin === b.pin &&
    a.evaluatorGeneration === b.evaluatorGeneration
  );
}
