/** Colyseus's close codes. They are repeated here so that a page needs no server code, and a server no SDK. */
export const CloseCode = {
  normal: 1000,
  /** What a client sees of a close with no code, as by a bare `client.leave()`. */
  noStatus: 1005,
  policyViolation: 1008,
  consented: 4000,
  serverShutdown: 4001,
  withError: 4002,
  failedToReconnect: 4003,
  mayTryReconnect: 4010,
} as const;

/** The codes that matchmaking fails with. */
export const JoinErrorCode = {
  /** Playhead's own, for a room that cannot be created just now. */
  unavailable: 503,
  noSuchType: 520,
  unhandled: 523,
  authFailed: 525,
  applicationError: 526,
} as const;

/** From here up, close codes are an application's own. */
const FIRST_CUSTOM = 3000;

const KICKS: number[] = [CloseCode.normal, CloseCode.noStatus, CloseCode.policyViolation];
const ACCIDENTS: number[] = [
  CloseCode.serverShutdown,
  CloseCode.withError,
  CloseCode.failedToReconnect,
  CloseCode.mayTryReconnect,
];

/** Whether a server that closes a socket with this code means the client to stay away. */
export function isKick(code: number): boolean {
  return code >= FIRST_CUSTOM ? !ACCIDENTS.includes(code) : KICKS.includes(code);
}
