import { overLimit } from "../base/limits.ts";
import { utf8Length } from "../base/names.ts";
import { isPlaceholder, placeholderPin } from "../catalog/pin.ts";
import { checkCapacity } from "../playback/capacity.ts";
import type { Adjustment, PlayCommand } from "../playback/commands.ts";
import { traitsOf } from "../playback/commands.ts";
import type { PlayCall } from "../playback/play-call.ts";
import { alreadyPlaying, playCommand } from "../playback/play-call.ts";
import { NONE } from "../playback/record.ts";
import { reduce, unstarted } from "../playback/reduce.ts";
import { recordOf } from "../playback/track.ts";
import type { Claim } from "../wire/messages.ts";
import type { Outcome } from "../wire/types.ts";
import type { NetworkedHost } from "./networked-host.ts";
import { predict } from "./overlay.ts";
import { Pending } from "./pending.ts";
import { ReplicaHandle } from "./replica-handle.ts";

// A command on a networked host: checked, sent up as a request, and shown at once.

type Host = NetworkedHost<unknown>;

/** Above any epoch of an authority's, so that predictions sort last. */
let lastProvisionalEpoch = 2 ** 48;
/** What a request takes of a packet besides its options, with names of the longest kind. */
const REQUEST_OVERHEAD = 1536;

export function askToPlay(host: Host, call: PlayCall): ReplicaHandle {
  const { view } = host;
  const { limits, events, clock, local, run, outbox } = host.context;
  const pin = run?.catalog.resolve(call.clip, call.options.version) ?? placeholderPin(call.clip);
  const now = clock.now();
  const at = host.catchUp(now);
  const command = playCommand(call, pin, { run: local.run, epoch: ++lastProvisionalEpoch, byClient: true }, limits);
  const known = call.options.restart === false ? askedAlready(host, call, command) : undefined;
  if (known && !known.reason) return known;
  checkCapacity(view.records, command, limits);
  events.checkCapacity();
  if (call.options.mask && utf8Length(JSON.stringify(call.options)) + REQUEST_OVERHEAD > limits.clientPacketBytes) {
    throw overLimit("The size in bytes of a play with this mask", limits, "clientPacketBytes");
  }
  const handle = new ReplicaHandle(host, unstarted(reduce(NONE, command, at)[0]));
  handle.predicted = true;
  handle.request = outbox.lastNumber + 1;
  handle.confirmed = new Promise((resolve) => host.ask(new Pending(host, handle, { call, command }, now, resolve)));
  if (handle.reason) return handle;
  view.moveTo(predict(view.records, command, at), at);
  handle.record = recordOf(view.records, command.epoch) ?? handle.record;
  view.addPrediction(handle, at);
  host.context.presenter.content.startLoads();
  return handle;
}

export function askToAdjust(host: Host, handle: ReplicaHandle, given: Adjustment): void {
  const { view } = host;
  const { outbox, clock, limits, events } = host.context;
  const now = clock.now();
  const at = host.catchUp(now);
  const action = "reason" in given ? { ...given, byClient: true } : given;
  const command = { ...action, epoch: handle.epoch };
  if (!view.handles.includes(handle) || handle.reason === "rejected") return;
  if (reduce(view.records, command, at) === view.records && !mayMatterThere(handle, action)) return;
  checkCapacity(view.records, command, limits);
  events.checkCapacity();
  const unsent = action.type === "setBlend" ? outbox.unsentBlend(handle) : undefined;
  if (unsent) Object.assign(unsent, { action, givenAt: now });
  if (unsent || host.ask(new Pending(host, handle, action, now))) view.moveTo(predict(view.records, command, at), at);
}

export function askToClaim(host: Host, handle: ReplicaHandle, claim: Claim): Promise<Outcome> {
  return new Promise((resolve) => host.ask(new Pending(host, handle, claim, host.context.clock.now(), resolve)));
}

/** Also a play that a lock keeps out, or playing on every frame would ask on every frame. */
function askedAlready({ view }: Host, call: PlayCall, command: PlayCommand): ReplicaHandle | undefined {
  const playing = alreadyPlaying(view.records, call, command);
  if (playing) return view.handles.find(({ record }) => record.epoch === playing.epoch);
  const { track, pin } = command.intent;
  return view.handles.find(
    ({ predicted, record: { phase, intent } }) =>
      predicted && phase === "scheduled" && intent.track === track && intent.pin === pin,
  );
}

/** Whether to send a command that changes nothing here. Setters are called on every frame, so mostly they are not. */
function mayMatterThere({ reason, record }: ReplicaHandle, adjustment: Adjustment): boolean {
  const isSetter = traitsOf(adjustment).merges;
  return !reason && (!isSetter || record.phase === "done" || isPlaceholder(record.intent.pin));
}
