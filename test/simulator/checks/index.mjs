import { checkBudgets } from "./budgets.mjs";
import { checkClaims } from "./claims.mjs";
import { noteLateBinds } from "./convergence.mjs";
import { checkErrors } from "./errors.mjs";
import { checkEvents } from "./events.mjs";
import { checkGameplay } from "./gameplay.mjs";
import { checkJumps } from "./jumps.mjs";
import { checkMemory } from "./memory.mjs";
import { checkPins } from "./pins.mjs";
import { checkPromises } from "./promises.mjs";
import { checkRequests } from "./requests.mjs";
import { checkRestPoses } from "./rest-poses.mjs";
import { checkRestores } from "./restores.mjs";
import { checkResurrections } from "./resurrections.mjs";
import { checkRewinds } from "./rewinds.mjs";
import { checkSetters } from "./setters.mjs";
import { checkSums } from "./sums.mjs";
import { traceEvents } from "./trace.mjs";
import { checkTravel } from "./travel.mjs";
import { checkViewTimes } from "./view-times.mjs";
import { checkWindows } from "./windows.mjs";

/** Each listens to a world and calls its `fail`. They see the public API only. Convergence is asked for by the run. */
export const CHECKS = [
  traceEvents,
  noteLateBinds,
  checkBudgets,
  checkClaims,
  checkErrors,
  checkEvents,
  checkGameplay,
  checkMemory,
  checkPins,
  checkPromises,
  checkRequests,
  checkRestores,
  checkResurrections,
  checkRewinds,
  checkJumps,
  checkRestPoses,
  checkSetters,
  checkSums,
  checkTravel,
  checkViewTimes,
  checkWindows,
];
