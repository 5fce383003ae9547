import { clamp } from "../../base/numbers.ts";
import type { Adjustment, Command } from "../../playback/commands.ts";
import { checkCommand } from "../../playback/commands.ts";
import { hostTime } from "../../playback/host-clock.ts";
import { checkPlayCall, playCommand } from "../../playback/play-call.ts";
import { isLive } from "../../playback/record.ts";
import { activeOn } from "../../playback/track.ts";
import type { Identity, PlaybackReference, PlayRequest, Request } from "../../wire/messages.ts";
import { sees } from "../hosts/interest.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { CommandRequest } from "../types.ts";
import { receiveClaim, settleWaitingClaims, wouldSpoilClaim } from "./claims.ts";
import type { Asker, RequestContext } from "./context.ts";
import { askAuthorize, checkAllowed } from "./permissions.ts";
import { Refusal, refuse } from "./refusal.ts";
import type { RequestStream } from "./request-stream.ts";

/** A request that has passed every check but `authorize`. */
interface Checked {
  readonly host: RoomHost;
  readonly command: Command;
  readonly at: number;
  readonly question: CommandRequest;
}

/** Decides one request, and leaves its answer with the stream. False when it must wait for a claim. */
export function runRequest(room: RequestContext, asker: Asker, request: Request): boolean {
  const { number, body } = request;
  try {
    if (!asker.client.spendRequest(room.clock.now()) || room.events.isFull) {
      const { requestsPerSecond, requestBurst } = room.limits;
      throw new Refusal(
        "rate-limited",
        `The limit is ${requestsPerSecond} requests a second, in bursts of ${requestBurst}`,
      );
    }
    if (!body) throw new Refusal("denied", "This authority does not know that kind of request. Update its Playhead");
    if (body.type === "claim") {
      const host = ownedHost(room, asker, request);
      receiveClaim(room, asker, number, body, handleOf(host, asker.stream, body.playback));
      return true;
    }
    // A claim that counts by now limits how far back this command may go.
    settleWaitingClaims(room, room.clock.now());
    const check = () =>
      "clip" in body ? checkedPlay(room, asker, request, body) : checkedAdjustment(room, asker, request, body);
    let checked = check();
    if (checked && wouldSpoilClaim(room, asker.stream, checked.host, checked.command)) return false;
    if (checked && room.authorize) {
      askAuthorize(room, checked.question);
      // It may have given commands of its own.
      checked = check();
    }
    const identity = checked && carryOut(checked);
    const host = room.hosts.get(request.hostId) as RoomHost;
    const revision = host.revision + Number(room.changedHosts.has(host));
    asker.stream.answer({ number, outcome: { ok: true }, identity, host, revision });
  } catch (cause) {
    asker.stream.answer({ number, outcome: refuse(room, cause) });
  }
  return true;
}

function carryOut({ host, command, at }: Checked): Identity | undefined {
  host.apply(command, at);
  return "intent" in command ? { run: command.intent.run, hostNumber: host.number, epoch: command.epoch } : undefined;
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

function checkedPlay(room: RequestContext, asker: Asker, request: Request, body: PlayRequest): Checked {
  const host = ownedHost(room, asker, request);
  const call = checkPlayCall(body.type, body.clip, body.options, room.limits);
  const pin = room.catalog.resolve(call.clip, call.options.version);
  const command = playCommand(call, pin, { run: room.run, epoch: host.lastEpoch + 1, byClient: true }, room.limits);
  const { track } = command.intent;
  const at = backdate(room, asker, host, request, track, pin.guarded);
  const options = { ...pin.info.defaults, ...call.options, track };
  checkAllowed(room, host.records, command, at);
  const active = activeOn(host.records, track);
  const replaces = active && host.handleOf(active.epoch);
  return {
    host,
    command,
    at,
    question: { client: asker.client.id, host, clip: pin.info, command: body.type, options, replaces },
  };
}

/** Undefined when the command comes too late to do anything, which is no fault of the client's. */
function checkedAdjustment(
  room: RequestContext,
  asker: Asker,
  request: Request,
  body: Adjustment & { playback: PlaybackReference },
): Checked | undefined {
  const host = ownedHost(room, asker, request);
  const { playback: target, ...adjustment } = body;
  const playback = handleOf(host, asker.stream, target);
  if (!playback || (!isLive(playback.record) && body.type !== "stop")) return undefined;
  const { intent, epoch } = playback.record;
  const command = checkCommand({ ...adjustment, epoch }, intent, room.limits);
  const at = backdate(room, asker, host, request, intent.track, false);
  checkAllowed(room, host.records, command, at);
  const { type, byClient: _, ...values } = { byClient: true, ...adjustment };
  const question = { client: asker.client.id, host, clip: intent.pin.info, command: type, playback, ...values };
  if (body.type === "stop") Object.assign(question, { fade: body.fade ?? intent.fadeOut });
  return {
    host,
    command,
    at,
    question: question as CommandRequest,
  };
}

/** When the command takes effect, on the host's clock: when it was given, as far as that is believable and undoes nothing. */
function backdate(
  room: RequestContext,
  { delivery }: Asker,
  host: RoomHost,
  request: Request,
  track: string,
  isGuarded: boolean,
): number {
  const now = room.clock.now();
  const current = host.catchUp(now);
  const { maxBackdate, backdateSlack } = room.settings;
  const reach = Math.min(maxBackdate, (delivery.sent.roundTrip ?? 0) / 2 + backdateSlack);
  let at = Math.max(hostTime(host.clock, clamp(request.at, now - reach, now)), host.lastClockChange());
  for (const { record, scanner } of host.handles) {
    // Guarded clips count on every track, or taking turns between two tracks would let their hits overlap.
    const counts = record.intent.track === track || (isGuarded && record.intent.pin.guarded);
    if (counts) at = Math.max(at, record.changedAt, scanner?.firedAt ?? -Infinity);
  }
  return Math.min(at, current);
}
