import { quote } from "../base/errors.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";

/** A host's time is its world's, less the time that it has spent paused. */
export interface HostClock {
  readonly lag: number;
  /** The host's time, while it is paused. */
  readonly frozenAt: number | undefined;
}

export const NEVER_PAUSED: HostClock = { lag: 0, frozenAt: undefined };

export function hostTime(clock: HostClock, worldTime: number): number {
  return clock.frozenAt ?? worldTime - clock.lag;
}

/** When the host's clock shows `time`. Infinity while it is paused. */
export function dueTime(clock: HostClock, time: number): number {
  return clock.frozenAt === undefined ? time + clock.lag : Infinity;
}

export function withPause(clock: HostClock, isPaused: boolean, worldTime: number): HostClock {
  if (clock.frozenAt === undefined) return isPaused ? { lag: clock.lag, frozenAt: worldTime - clock.lag } : clock;
  return isPaused ? clock : { lag: worldTime - clock.frozenAt, frozenAt: undefined };
}

export const DEFAULT_REASON = "default";

/** The pause reasons of a host or a world, with one more or one less. */
export function withReason(
  reasons: readonly string[],
  given: unknown,
  isOn: boolean,
  limits: Readonly<Limits>,
): readonly string[] {
  const reason = checkName(given ?? DEFAULT_REASON, "a pause reason", limits);
  const others = reasons.filter((other) => other !== reason);
  if (isOn && others.length >= limits.pauseReasons) {
    throw overLimit(`With ${quote(reason)}, the count of pause reasons`, limits, "pauseReasons");
  }
  return isOn ? [...others, reason] : others;
}
