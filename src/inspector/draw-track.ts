import { printable } from "../base/errors.ts";
import type { Mark, Motion, Sample, Span, TrackHistory } from "./history.ts";
import { type TimeRange, ticksOf } from "./ruler.ts";

export const COLORS = {
  predicted: "#e0a6ff",
  waiting: "#ffc247",
  scheduled: "#8d98ad",
  cosmetic: "#dfe6f2",
  gameplay: "#ff8f6b",
  claim: "#5fe3c0",
  refusal: "#ff5c7a",
} as const;

/** In CSS pixels: markers go above TOP, and weights between it and BOTTOM. */
export const TRACK_HEIGHT = 38;
const TOP = 13;
const BOTTOM = TRACK_HEIGHT - 1;
const LONGEST_LABEL = 40;
const SHORTEST_CUT_LABEL = 4;
/** Drawn over a playback again and again, for as long as it moves that way. */
export const MOTION_SIGNS = { still: "‖", backwards: "«" } satisfies Partial<Record<Motion, string>>;
const SIGN_SPACING = 10;
const CLIP_HUES = [212, 168, 258, 132, 192, 322, 92, 232];

type Pen = CanvasRenderingContext2D;
type Scale = (time: number) => number;

/** Paints each playback as high as its weight, so that fades are slopes, with the markers above. */
export function drawTrack(canvas: HTMLCanvasElement, width: number, track: TrackHistory, range: TimeRange): void {
  const pen = canvas.getContext("2d");
  if (!pen || width <= 0) return;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(TRACK_HEIGHT * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "10px system-ui, sans-serif";
  const x: Scale = (time) => ((time - range.from) / (range.to - range.from)) * width;

  pen.fillStyle = "#ffffff10";
  for (const { share } of ticksOf(range)) pen.fillRect(share * width, 0, 1, TRACK_HEIGHT);
  const spans = [...track.spans.values()];
  for (const span of spans) drawSpan(pen, span, x);
  pen.fillStyle = "#ffffff";
  spans.forEach(({ clip, samples }, i) => {
    const start = Math.max(0, x(samples[0].at));
    const end = Math.min(x(samples[samples.length - 1].at), x(spans[i + 1]?.samples[0].at ?? Infinity));
    const label = samples.at(-1)?.look === "scheduled" ? `next: ${clip}` : clip;
    drawLabel(pen, label, start + 5, BOTTOM - 3, end - start - 7);
  });
  drawMarks(pen, track.marks, x, width);
  if (range.cursor !== undefined) {
    pen.fillStyle = "#ffffff";
    pen.fillRect(Math.min(x(range.cursor), width - 1.5), 0, 1.5, TRACK_HEIGHT);
  }
}

/** A run of samples that look alike is one shape, which reaches to the next run's first sample. */
function drawSpan(pen: Pen, { clip, samples }: Span, x: Scale): void {
  let start = 0;
  for (let end = 1; end <= samples.length; end++) {
    if (samples[end]?.look === samples[start].look && samples[end].motion === samples[start].motion) continue;
    drawRun(pen, samples.slice(start, end + 1), clipColor(clip), x);
    start = end;
  }
}

function drawRun(pen: Pen, run: Sample[], colorOfClip: string, x: Scale): void {
  const { look, motion, at } = run[0];
  const isSolid = look === "showing" || look === "predicted";
  const left = x(at);
  const right = Math.max(x(run[run.length - 1].at), left + 1);
  const y = (weight: number) => BOTTOM - (isSolid ? Math.min(1, weight) : 1) * (BOTTOM - TOP);
  pen.beginPath();
  pen.moveTo(left, BOTTOM);
  for (const sample of run) pen.lineTo(x(sample.at), y(sample.weight));
  pen.lineTo(right, BOTTOM);
  pen.fillStyle = pen.strokeStyle = look === "showing" ? colorOfClip : COLORS[look];
  pen.globalAlpha = { showing: 0.35, predicted: 0.8, waiting: 0.16, scheduled: 0.06 }[look];
  pen.fill();
  pen.globalAlpha = 1;
  pen.setLineDash(isSolid ? [] : [3, 3]);
  pen.stroke();
  // Most predictions begin with a fade, and would be too faint to see by their weight alone.
  if (look === "predicted") pen.fillRect(left, TOP - 2, Math.max(2, right - left), 2);
  if (!isSolid || motion === "forwards") return;
  pen.fillStyle = "#ffffff";
  for (let sign = left + 1; sign + SIGN_SPACING / 2 < right; sign += SIGN_SPACING) {
    pen.fillText(MOTION_SIGNS[motion], sign, TOP + 9);
  }
}

/** Refusals go on top, and their labels take the room of the markers' labels. */
function drawMarks(pen: Pen, marks: readonly Mark[], x: Scale, width: number): void {
  const inOrder = [...marks].sort((a, b) => a.at - b.at);
  const refusals = inOrder.filter(({ kind }) => kind === "refusal");
  const nextLeft = (next: Mark | undefined) => Math.min(width, x(next?.at ?? Infinity));
  let takenUntil = -Infinity;
  inOrder.forEach((mark, i) => {
    const left = x(mark.at);
    if (mark.kind === "refusal") takenUntil = left + 10 + pen.measureText(mark.name).width;
    else drawMark(pen, mark, left, left < takenUntil ? left : nextLeft(inOrder[i + 1]));
  });
  for (const [i, mark] of refusals.entries()) drawMark(pen, mark, x(mark.at), nextLeft(refusals[i + 1]));
}

function drawMark(pen: Pen, { name, kind }: Mark, left: number, nextLeft: number): void {
  pen.fillStyle = COLORS[kind];
  pen.beginPath();
  pen.moveTo(left - 3.5, 4);
  pen.lineTo(left + 3.5, 4);
  pen.lineTo(left, TOP - 2);
  pen.fill();
  drawLabel(pen, name, left + 6, TOP - 3, nextLeft - left - 10);
}

function drawLabel(pen: Pen, name: string, left: number, baseline: number, room: number): void {
  if (room < 12) return;
  let text = printable(name.slice(0, LONGEST_LABEL));
  const shareThatFits = (room * 1.15) / pen.measureText(text).width;
  if (shareThatFits < 1 || name.length > LONGEST_LABEL) {
    const kept = Math.floor(text.length * Math.min(1, shareThatFits)) - 2;
    if (kept < SHORTEST_CUT_LABEL) return;
    text = `${text.slice(0, kept)}…`;
  }
  pen.fillText(text, left, baseline, room);
}

/** The same for a clip on every track and machine. */
function clipColor(clip: string): string {
  let hash = 0;
  for (let i = 0; i < clip.length; i++) hash = (Math.imul(hash, 31) + clip.charCodeAt(i)) >>> 0;
  return `hsl(${CLIP_HUES[(hash % 251) % CLIP_HUES.length]} 80% 64%)`;
}
