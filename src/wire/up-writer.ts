import { REQUEST_TYPES } from "./format.ts";
import type { Request, RequestBody } from "./messages.ts";
import { RUN_BYTES, type Writer } from "./writer.ts";

export function writeRequest(out: Writer, request: Request & { body: RequestBody }): void {
  out.section(REQUEST_TYPES.indexOf(request.body.type), () => {
    out.uint(request.number);
    out.text(request.hostId);
    out.uint(request.hostNumber);
    out.number(request.at);
    writeBody(out, request.body);
  });
}

function writeBody(out: Writer, body: RequestBody): void {
  if ("clip" in body) {
    out.text(body.clip);
    out.json(body.options);
    return;
  }
  if ("request" in body.target) {
    out.uint(0);
    out.uint(body.target.request);
  } else {
    out.uint(body.target.epoch);
    out.fixed(body.target.run, RUN_BYTES);
  }
  switch (body.type) {
    case "seek":
      out.number(body.time);
      break;
    case "setSpeed":
      out.number(body.speed);
      break;
    case "setWeight":
      out.number(body.weight);
      out.number(body.fade);
      break;
    case "setBlend":
      out.uint(body.at.length);
      for (const coordinate of body.at) out.float32(coordinate);
      out.number(body.fade);
      break;
    case "stop":
      out.number(body.fade ?? -1);
      break;
    case "claim":
      out.uint(body.ordinal);
      out.int(body.cycle);
      out.number(body.time);
      out.text(body.payload === undefined ? "" : JSON.stringify(body.payload));
      break;
    default:
      out.text(body.reason);
  }
}
