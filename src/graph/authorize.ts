import { quote } from "../base/errors.ts";
import type { CommandRequest } from "../index.ts";
import { isLocked, isOpenToClients, optionsOf, stopFade } from "./clips.ts";
import type { Definition, GraphState, GraphTrack, GraphTransition } from "./definition.ts";
import { stateOf } from "./definition.ts";
import { firstDifference } from "./play-options.ts";
import { type Finding, RequestTiming } from "./request-timing.ts";
import type { GraphVerdict } from "./types.ts";

// Allows a client only what a driver could have asked. It keeps nothing between calls, since a game may still refuse
// what is allowed here.

type PlayRequest = Extract<CommandRequest, { command: "play" | "queue" }>;
type StopRequest = Extract<CommandRequest, { command: "stop" }>;
type FeedRequest = Extract<CommandRequest, { command: "setBlend" | "setTarget" }>;

const ALWAYS: Finding = { from: -Infinity };

export function authorize(definition: Definition, request: CommandRequest): GraphVerdict {
  const name = "playback" in request ? request.playback.track : (request.options.track as string);
  const track = definition.get(name);
  const finding = track
    ? judge(track, request, new RequestTiming(definition, request))
    : { objection: "the graph has no such track" };
  if ("from" in finding) return finding.from <= request.effectiveAt || { waitUntil: finding.from };
  if (finding.mayComeBy !== undefined) return { waitUntil: finding.mayComeBy };
  return {
    deny: `Cannot ${request.command} ${quote(request.clip.name)} on track ${quote(name)}: ${finding.objection}`,
  };
}

function judge(track: GraphTrack, request: CommandRequest, timing: RequestTiming): Finding {
  switch (request.command) {
    case "play":
    case "queue": {
      const state = track.states.get(request.clip.name);
      if (!state) return { objection: "it is no state of that track" };
      if (request.host.catalog.get(state.name)?.version !== request.clip.version) {
        return { objection: "it is not the clip's current version" };
      }
      return (request.command === "play" ? judgePlay : judgeQueue)(track, state, request, timing);
    }
    case "stop":
      return judgeStop(track, request, timing);
    case "setBlend":
    case "setTarget":
      return judgeFeed(track, request);
    default:
      return { objection: "a driver never does that" };
  }
}

function judgePlay(track: GraphTrack, state: GraphState, request: PlayRequest, timing: RequestTiming): Finding {
  const { catalog } = request.host;
  const ways = [track.start ?? [], track.transitions].flat().filter(({ to }) => to === state.name);
  const open = ways.filter((way) => isOpenToClients(track, way, catalog));
  if (open.length === 0) {
    return { objection: ways.length > 0 ? "only the authority enters that state" : "no transition leads there" };
  }
  const fitting = open.filter((way) => !objectionToOptions(state, request, way));
  if (fitting.length === 0) return objectionToOptions(state, request, open[0]) as Finding;
  return best(fitting.map((way) => timing.whenOpen(track, way, (from) => !isLocked(track, from, catalog))));
}

function judgeQueue(track: GraphTrack, state: GraphState, request: PlayRequest, timing: RequestTiming): Finding {
  const { last } = timing.timeline(track);
  const follows = last && stateOf(track, last.playback.clip.name)?.next === state.name;
  if (!follows || !timing.isRecent(last.leftAt ?? Infinity)) {
    return { objection: "it is not the `next` of the track's last state" };
  }
  return objectionToOptions(state, request, undefined) ?? ALWAYS;
}

function judgeStop(track: GraphTrack, request: StopRequest, timing: RequestTiming): Finding {
  const { playback, fade, host } = request;
  const ways = track.transitions.filter(({ to, authorityOnly }) => to === null && !authorityOnly);
  if (ways.length === 0) return { objection: "no transition empties that track" };
  const isOwnFade = (way: GraphTransition, from: string | null) => stopFade(track, way, from, host.catalog) === fade;
  const states = [playback.clip.name, ...track.states.keys()];
  if (!ways.some((way) => states.some((from) => isOwnFade(way, from)))) {
    return { objection: "no transition has that fade" };
  }
  // A driver stops a whole chain, so some of it has left the track already.
  if (playback.state === "stopping" || playback.state === "done") return ALWAYS;
  if (playback.state === "scheduled") {
    const horizon = timing.horizon(track);
    return { objection: "it has not begun", mayComeBy: horizon > host.now() ? horizon : undefined };
  }
  const mayLeave = (way: GraphTransition) => (from: string | null) =>
    from !== null && isOwnFade(way, from) && !isLocked(track, from, host.catalog);
  return best(ways.map((way) => timing.whenOpen(track, way, mayLeave(way))));
}

function judgeFeed(track: GraphTrack, { command, clip, fade }: FeedRequest): Finding {
  const state = track.states.get(clip.name);
  const field = command === "setBlend" ? "blend" : "target";
  if (!state?.[field]) return { objection: `the state has no \`${field}\`` };
  return fade === state.inputFade ? ALWAYS : { objection: "its fade is not the state's `inputFade`" };
}

function objectionToOptions(
  state: GraphState,
  { options, host }: PlayRequest,
  way: GraphTransition | undefined,
): Finding | undefined {
  const own = optionsOf(state, host.catalog);
  own.fadeIn = way?.fadeIn ?? own.fadeIn;
  if (state.blend) own.blend = options.blend;
  if (state.target) own.target = options.target;
  const option = firstDifference(options, own);
  return option && { objection: `its \`${option}\` is not the state's` };
}

/** The earliest that holds, or else one that may yet, or else the objection of the transition that came nearest. */
function best(findings: readonly Finding[]): Finding {
  const from = Math.min(...findings.map((finding) => ("from" in finding ? finding.from : Infinity)));
  if (from < Infinity) return { from };
  const objections = findings.filter((finding) => "objection" in finding);
  return (
    objections.find(({ mayComeBy }) => mayComeBy !== undefined) ??
    objections.find(({ isOtherSource }) => !isOtherSource) ??
    objections[0]
  );
}
