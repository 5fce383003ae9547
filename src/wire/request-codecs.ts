import type { Json } from "../base/json.ts";
import type { Point } from "../catalog/types.ts";
import type { PlaybackReference, PlayRequest, Request, RequestBody } from "./messages.ts";
import type { Reader } from "./reader.ts";
import { readPoint, writePoint } from "./values.ts";
import type { Writer } from "./writer.ts";
import { RUN_BYTES } from "./writer.ts";

/** How the body of one kind of request travels, after the reference to its playback if it has one. */
interface RequestCodec<Body> {
  /** The tag of its section. */
  readonly tag: number;
  write(out: Writer, body: Body): void;
  /** Checks only what the types of the wire say. The command's own check comes after. */
  read(input: Reader): Omit<Body, "type" | "playback">;
}

type CodecOf<Type> = RequestCodec<RequestBody & { readonly type: Type }>;

const playCodec = (tag: number): RequestCodec<PlayRequest> => ({
  tag,
  write(out, { clip, options }) {
    out.text(clip);
    out.json(options);
  },
  read: (input) => ({ clip: input.text(), options: input.json() }),
});

const pauseCodec = (tag: number): CodecOf<"pause" | "resume"> => ({
  tag,
  write: (out, { reason }) => out.text(reason),
  read: (input) => ({ reason: input.text(), byClient: true }),
});

/** Every command, and claims. */
const CODECS: { readonly [Type in RequestBody["type"]]: CodecOf<Type> } = {
  play: playCodec(0),
  queue: playCodec(1),
  seek: { tag: 2, write: (out, { time }) => out.number(time), read: (input) => ({ time: input.number() }) },
  setSpeed: { tag: 3, write: (out, { speed }) => out.number(speed), read: (input) => ({ speed: input.number() }) },
  setWeight: {
    tag: 4,
    write(out, { weight, fade }) {
      out.number(weight);
      out.number(fade);
    },
    read: (input) => ({ weight: input.nonNegative(), fade: input.nonNegative() }),
  },
  setBlend: {
    tag: 5,
    write(out, { at, fade }) {
      out.uint(at.length);
      writePoint(out, at);
      out.number(fade);
    },
    read: (input) => ({ at: readPoint(input, input.uint(2)), fade: input.nonNegative() }),
  },
  pause: pauseCodec(6),
  resume: pauseCodec(7),
  stop: {
    tag: 8,
    write: (out, { fade }) => out.number(fade ?? -1),
    read(input) {
      const fade = input.number();
      return { fade: fade < 0 ? undefined : fade };
    },
  },
  setTarget: {
    tag: 10,
    write(out, { target, fade }) {
      writePoint(out, target);
      out.number(fade);
    },
    read: (input) => ({ target: readPoint(input, 3) as Point, fade: input.nonNegative() }),
  },
  finishLoop: { tag: 11, write() {}, read: () => ({}) },
  claim: {
    tag: 9,
    write(out, { ordinal, cycle, time, payload, viewDelay }) {
      out.uint(ordinal);
      out.int(cycle);
      out.number(time);
      out.text(payload === undefined ? "" : JSON.stringify(payload));
      if (viewDelay > 0) out.number(viewDelay);
    },
    read: (input) => ({
      ordinal: input.uint(),
      cycle: input.int(),
      time: input.number(),
      payload: readPayload(input),
      viewDelay: input.hasMore ? input.nonNegative() : 0,
    }),
  },
};

const TYPE_BY_TAG = new Map(Object.entries(CODECS).map(([type, { tag }]) => [tag, type as RequestBody["type"]]));

export function writeRequest(out: Writer, request: Request & { body: RequestBody }): void {
  const { body } = request;
  const codec = CODECS[body.type] as RequestCodec<RequestBody>;
  out.section(codec.tag, () => {
    out.uint(request.number);
    out.text(request.hostId);
    out.uint(request.hostNumber);
    out.number(request.at);
    if ("playback" in body) writeReference(out, body.playback);
    codec.write(out, body);
  });
}

export function readRequest(tag: number, input: Reader): Request {
  const type = TYPE_BY_TAG.get(tag);
  return {
    number: input.uint(),
    hostId: input.text(),
    hostNumber: input.uint(),
    at: input.number(),
    body: type && readBody(type, input),
  };
}

function readBody(type: RequestBody["type"], input: Reader): RequestBody {
  const head = type === "play" || type === "queue" ? { type } : { type, playback: readReference(input) };
  return Object.assign(head, CODECS[type].read(input)) as RequestBody;
}

function writeReference(out: Writer, playback: PlaybackReference): void {
  if ("request" in playback) {
    out.uint(0);
    out.uint(playback.request);
  } else {
    out.uint(playback.epoch);
    out.fixed(playback.run, RUN_BYTES);
  }
}

function readReference(input: Reader): PlaybackReference {
  const epoch = input.uint();
  return epoch === 0 ? { request: input.uint() } : { epoch, run: input.fixed(RUN_BYTES) };
}

function readPayload(input: Reader): Json | undefined {
  const text = input.text();
  return text === "" ? undefined : JSON.parse(text);
}
