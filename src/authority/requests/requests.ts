import { quote } from "../../base/errors.ts";
import { withoutSuggestions } from "../../base/nearest.ts";
import type { Adjustment, Command } from "../../playback/commands.ts";
import { checkCommand, traitsOf } from "../../playback/commands.ts";
import { checkPlayCall, playCommand } from "../../playback/play-call.ts";
import type { Intent } from "../../playback/record.ts";
import { isLive } from "../../playback/record.ts";
import { activeOn } from "../../playback/track.ts";
import type { Claim, Identity, PlaybackReference, PlayRequest, Request, RequestBody } from "../../wire/messages.ts";
import type { SizedRequest } from "../../wire/up-reader.ts";
import { sees } from "../hosts/interest.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { LONGEST_WAIT } from "../settings.ts";
import type { CommandRequest, RequestFacts } from "../types.ts";
import type { Budget } from "./budget.ts";
import { receiveClaim, settleClaimsOn } from "./claims.ts";
import type { Asker, RequestContext } from "./context.ts";
import { workOnHost, workToRead } from "./costs.ts";
import type { Addition } from "./footprint.ts";
import { askAuthorize, checkAllowed } from "./permissions.ts";
import { recentPlays } from "./recent-plays.ts";
import { Refusal, refuse } from "./refusal.ts";
import type { RequestStream } from "./request-stream.ts";
import type { Dating, Timing } from "./timing.ts";
import { timingOf } from "./timing.ts";

/** One question, and one more for each instant that `authorize` names and that has come already. */
const QUESTIONS_PER_TICK = 3;

/** A command that has passed every check but `authorize`. */
interface Checked {
  readonly command: Command;
  readonly timing: Timing;
  readonly addition: Addition;
  readonly question: CommandRequest;
}

/**
 * Decides one request, and leaves its answer with the stream. False when it must wait for the timeline or for
 * `authorize`, and is then tried again with `isRetry`.
 */
export function runRequest(room: RequestContext, asker: Asker, sized: SizedRequest, isRetry: boolean): boolean {
  const { client, stream, delivery } = asker;
  const { number, body } = sized.request;
  try {
    pay(room, client.budget, sized.bytes, isRetry);
    if (!body) throw new Refusal("denied", "This authority does not know that kind of request. Update its Playhead");
    const host = ownedHost(room, asker, sized.request);
    client.budget.charge("work", workOnHost(host));
    host.republishedBytes = 0;
    if (body.type !== "claim") return runCommand(room, asker, host, sized.request, body);
    const claimant = { client, stream, lineDelay: delivery.sent.oneWayDelay };
    receiveClaim(room, claimant, number, body, handleOf(host, stream, body.playback));
  } catch (cause) {
    stream.answer({ number, outcome: refuse(room, cause) });
  }
  return true;
}

/** Decides a claim ahead of a command that waits, which would otherwise make it late. False for any other request. */
export function runClaimEarly(room: RequestContext, asker: Asker, sized: SizedRequest): boolean {
  const { body, hostId } = sized.request;
  const host = room.hosts.get(hostId);
  // A claim on a play that has not been decided keeps its place.
  if (body?.type !== "claim" || !host || !handleOf(host, asker.stream, body.playback)) return false;
  return runRequest(room, asker, sized, false);
}

/** Tries again the requests that waited. */
export function runWaitingRequests({ waitingClients }: RequestContext): void {
  for (const client of [...waitingClients]) {
    waitingClients.delete(client);
    client.peer?.runRequests();
  }
}

function pay(room: RequestContext, budget: Budget, bytes: number, isRetry: boolean): void {
  const now = room.clock.now();
  if (room.events.isFull) throw new Refusal("rate-limited", "The authority is behind with its events");
  if (budget.available("work", now) < 0) {
    throw new Refusal("rate-limited", "This client's requests take too much work. Keep fewer playbacks on a host");
  }
  if (!isRetry && !budget.take("requests", 1, now)) {
    const [rate, burst] = [budget.rates.requests.perSecond, budget.rates.requests.burst].map(Math.floor);
    throw new Refusal("rate-limited", `The limit is ${rate} requests a second, in bursts of ${burst}`);
  }
  budget.charge("work", workToRead(bytes));
}

function runCommand(
  room: RequestContext,
  asker: Asker,
  host: RoomHost,
  request: Request,
  body: Exclude<RequestBody, Claim>,
): boolean {
  // A claim that counts by now limits how far back this command may go.
  settleClaimsOn(room, host, room.clock.now());
  const check = (notBefore: number) => {
    const dating = { givenAt: request.at, notBefore };
    return "clip" in body
      ? checkedPlay(room, asker, host, dating, body)
      : checkedAdjustment(room, asker, host, dating, body);
  };
  let notBefore = -Infinity;
  let checked = check(notBefore);
  for (let asked = 1; checked && !checked.timing.mustWait && room.authorize; asked++) {
    const { records, clock } = host;
    const waitUntil = askAuthorize(room, checked.question);
    // It may have given commands of its own, or destroyed the host or handed it on.
    if (ownedHost(room, asker, request) !== host) throw new Refusal("destroyed");
    if (waitUntil === undefined) {
      if (host.records !== records || host.clock !== clock) checked = check(notBefore);
      break;
    }
    if (waitUntil > host.now() || asked === QUESTIONS_PER_TICK) return postponeForAuthorize(room, asker);
    notBefore = Math.max(notBefore, waitUntil);
    checked = check(notBefore);
  }
  if (checked?.timing.mustWait) return postpone(room, asker);
  const identity = checked && carryOut(asker, host, checked);
  const revision = host.revision + Number(room.changedHosts.has(host));
  asker.stream.answer({ number: request.number, outcome: { ok: true }, identity, host, revision });
  return true;
}

function postpone(room: RequestContext, { client }: Asker): false {
  room.waitingClients.add(client);
  return false;
}

function postponeForAuthorize(room: RequestContext, asker: Asker): false {
  const now = room.clock.now();
  asker.stream.waitingSince ??= now;
  if (now < asker.stream.waitingSince + LONGEST_WAIT) return postpone(room, asker);
  throw new Refusal("denied", `authorize kept it waiting for ${LONGEST_WAIT} s`);
}

function carryOut({ client }: Asker, host: RoomHost, { command, timing, addition }: Checked): Identity | undefined {
  host.apply(command, timing.at);
  client.footprint.add(addition);
  const handle = host.handleOf(command.epoch);
  if (handle && traitsOf(command).right === "speed") handle.isPacedByClient = true;
  if (!("intent" in command)) return undefined;
  // A queued playback is as late as the one that it follows.
  if (handle) handle.lateBy = host.handleOf(handle.record.after)?.lateBy ?? timing.lateBy;
  return { run: command.intent.run, hostNumber: host.number, epoch: command.epoch };
}

function ownedHost(room: RequestContext, { client, delivery }: Asker, { hostId, hostNumber }: Request): RoomHost {
  const host = room.hosts.get(hostId);
  if (hostNumber !== 0 && host?.number !== hostNumber) throw new Refusal("destroyed");
  // A client that has never seen the host does not learn by asking that it exists.
  if (!host || (hostNumber === 0 && !sees(delivery, host))) throw new Refusal("host-missing");
  if (host.owner !== client.id) throw new Refusal("not-owner");
  host.catchUp();
  return host;
}

function handleOf(host: RoomHost, stream: RequestStream, target: PlaybackReference): RoomHandle | undefined {
  if (!("request" in target)) return host.recentHandle(target.run, target.epoch);
  const played = stream.plays.get(target.request);
  return played?.hostNumber === host.number ? host.recentHandle(played.run, played.epoch) : undefined;
}

function checkedPlay(room: RequestContext, asker: Asker, host: RoomHost, dating: Dating, body: PlayRequest): Checked {
  const call = withoutSuggestions(() => checkPlayCall(body.type, body.clip, body.options, room.limits));
  if (!room.catalog.find(call.clip)) throw new Refusal("unknown-clip", `There is no clip ${quote(call.clip)}.`);
  const pin = room.catalog.resolve(call.clip, call.options.version);
  const command = playCommand(call, pin, { run: room.run, epoch: host.lastEpoch + 1, byClient: true }, room.limits);
  const { track } = command.intent;
  const active = activeOn(host.records, track);
  const replaces = active && host.handleOf(active.epoch);
  const options = { ...pin.info.defaults, ...call.options, track };
  const { timing, addition, facts } = checkOnHost(room, asker, host, command, command.intent, dating);
  return { command, timing, addition, question: { ...facts, command: body.type, options, replaces } };
}

/** Undefined when the command comes too late to do anything, which is no fault of the client's. */
function checkedAdjustment(
  room: RequestContext,
  asker: Asker,
  host: RoomHost,
  dating: Dating,
  body: Adjustment & { playback: PlaybackReference },
): Checked | undefined {
  const { playback: target, ...adjustment } = body;
  const playback = handleOf(host, asker.stream, target);
  if (!playback || (!isLive(playback.record) && body.type !== "stop")) return undefined;
  const { intent, epoch } = playback.record;
  const command = checkCommand({ ...adjustment, epoch }, intent, room.limits);
  const { type, byClient: _, ...values } = { byClient: true, ...adjustment };
  const { timing, addition, facts } = checkOnHost(room, asker, host, command, intent, dating);
  const question = { ...facts, command: type, playback, ...values };
  if (body.type === "stop") Object.assign(question, { fade: body.fade ?? intent.fadeOut });
  return { command, timing, addition, question: question as CommandRequest };
}

/** The checks that depend on what the host is playing. */
function checkOnHost(
  room: RequestContext,
  asker: Asker,
  host: RoomHost,
  command: Command,
  intent: Intent,
  dating: Dating,
): Pick<Checked, "timing" | "addition"> & { facts: RequestFacts } {
  const timing = timingOf(room, asker, host, command, intent, dating);
  // The budget comes first, so that the look ahead in the rules is paid for even when they refuse.
  const addition = asker.client.footprint.check(host, command, timing.at, room.clock.now());
  // What the rules forbid now may be over when the wait is.
  if (!timing.mustWait) checkAllowed(room, host.records, command, timing.at);
  const givenAt = host.hostTimeOf(dating.givenAt);
  const facts = {
    client: asker.client.id,
    host,
    clip: intent.pin.info,
    givenAt,
    effectiveAt: timing.at,
    overtaken: Math.max(host.commandedAt, host.lastClockChange()) >= givenAt,
    recent: (track: string) => recentPlays(host, track),
  };
  return { timing, addition, facts };
}
