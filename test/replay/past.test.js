import { Authority, Catalog } from "playhead";
import { openRecording, record } from "playhead/recording";
import { expect, test } from "vitest";
import { Past } from "../../apps/replay/past.ts";

const markers = [0, 0.41, 1].map((time) => ({ name: `at ${time}`, time, kind: "gameplay" }));
const catalog = new Catalog([{ name: "swing", version: "1", duration: 1, markers }]);

/** Plays at 0.51 s, calls `later` at 1.01 s, and gives the timeline beside what the authority really fired. */
function timelineOf(options, later) {
  let now = 0;
  const authority = new Authority({ catalog, nowSeconds: () => now });
  const [chunks, fired] = [[], []];
  authority.on("marker", ({ name, at }) => fired.push({ name, kind: "gameplay", at: expect.closeTo(at, 1) }));
  const recorder = record(authority, (chunk) => chunks.push(chunk));
  const host = authority.spawn("a");
  now = 0.51;
  const playback = host.play("swing", options);
  now = 1.01;
  later?.(playback, host);
  now = 3.2;
  authority.update();
  recorder.stop();
  const past = new Past(openRecording(Buffer.concat(chunks)));
  const track = past.histories(["a"], past.rangeAround(1), new Set()).get("a").track("base");
  const motions = [...track.spans.values()].flatMap(({ samples }) => samples.map(({ motion }) => motion));
  return {
    past,
    motions: motions.filter((motion, i) => motion !== motions[i - 1]),
    marks: track.marks,
    spans: track.spans.size,
    fired,
  };
}

test.each([
  ["a loop", { loop: true }, undefined, 1],
  ["an end with a fade", { fadeOut: 0.3 }, undefined, 1],
  ["a stop with a fade", { loop: true }, (playback) => playback.stop(1.5), 1],
  ["a crossfade to the same clip", { loop: true }, (_, host) => host.play("swing", { fadeIn: 0.8, hold: true }), 2],
  ["a seek over a marker", { speed: 0.2, hold: true }, (playback) => playback.seek(0.8), 1],
  ["a weight that falls", { loop: true }, (playback) => playback.setWeight(0.1, 2), 1],
  ["an end with no fade", {}, undefined, 1],
])("the timeline of %s has the markers that the authority fired", (_, options, later, count) => {
  const { marks, spans, fired } = timelineOf(options, later);
  expect(fired.length).toBeGreaterThan(1);
  expect([marks, spans]).toEqual([fired, count]);
});

test.each([
  ["a pause", (playback) => playback.pause(), "still", /, standing still$/],
  ["reversed play", (playback) => playback.setSpeed(-0.2), "backwards", /, backwards$/],
])("%s shows in the timeline and in the sentence", (_, later, motion, words) => {
  const { past, motions } = timelineOf({ loop: true }, later);
  const sentenceAt = (time) =>
    past.histories(["a"], past.rangeAround(time), new Set()).get("a").track("base").explanation.sentence;
  expect(motions).toEqual(["forwards", motion]);
  expect([sentenceAt(0.8), sentenceAt(2)]).toEqual([
    expect.stringMatching(/weight 1.00$/),
    expect.stringMatching(words),
  ]);
});
