import { expect, test } from "vitest";
import { ClockLine } from "../support/clock-line.js";

/** Over several lines of 100 ± 30 ms each way, the 99th percentile of the errors that `story` returns. */
function errorP99(options, story, lines = 6) {
  const errors = Array.from({ length: lines }, (_, seed) => story(new ClockLine(seed, options))).flat();
  expect(errors.length).toBeGreaterThan(100);
  return errors.sort((a, b) => a - b)[Math.floor(errors.length * 0.99)];
}

function after(seconds, story) {
  return (line) => {
    line.run(seconds);
    return story(line);
  };
}

const runWith = (line, changes, seconds) => Object.assign(line, changes).run(seconds);

test.each([
  [5e-5, 10],
  [5e-4, 60],
  [-5e-4, 60],
])("a drift of %d is followed from %d s after joining", (drift, from) => {
  const story = after(from, (line) => line.run(90));
  expect(errorP99({ drift, loss: 0.1 }, story, 40)).toBeLessThan(0.004);
});

test.each([{ down: 1 }, { up: 0.3 }, { up: 0.12 }])("five minutes of %o do not move a drifting clock", (queue) => {
  const story = after(60, (line) => [...runWith(line, queue, 300), ...runWith(line, { up: 0.1, down: 0.1 }, 20)]);
  expect(errorP99({ drift: 5e-4 }, story)).toBeLessThan(0.004);
});

test("a queue whose length varies does not move the clock", () => {
  const story = after(60, (line) => {
    const delay = line.delay.bind(line);
    return runWith(line, { delay: (way) => delay(way) + (way === "up" ? line.random() / 2 : 0) }, 300);
  });
  expect(errorP99({}, story)).toBeLessThan(0.004);
});

test("a queue that was there on joining is forgotten once it clears", () => {
  const story = after(30, (line) => runWith(line, { down: 0.1 }, 10).slice(-100));
  expect(errorP99({ down: 0.5 }, story)).toBeLessThan(0.004);
});

test.each([
  [0.05, 0.5],
  [0.5, 0.05],
])("from %d s each way to %d s, the round trip follows and the clock stays", (before, delay) => {
  const story = after(60, (line) => {
    const errors = runWith(line, { up: delay, down: delay }, 10);
    expect(line.estimate.roundTrip).toBeCloseTo(2 * delay, 1);
    return [...errors, ...line.run(100)];
  });
  expect(errorP99({ up: before, down: before, drift: 5e-4 }, story)).toBeLessThan(0.004);
});

test.each([0.055, 0.045, 0.5])("on a calm line, the round trip follows a delay of %d s within 10 s", (delay) => {
  for (let phase = 0; phase < 2; phase += 0.02) {
    const line = new ClockLine(1, { up: 0.05, down: 0.05, jitter: 0 });
    line.run(30 + phase);
    runWith(line, { up: delay, down: delay }, 10);
    expect(line.estimate.roundTrip).toBeCloseTo(2 * delay, 3);
  }
});

test.each([6, 200])("pings that waited out a stall of %d s move no clock", (seconds) => {
  const story = after(15, (line) => {
    line.stall(seconds);
    return line.run(seconds + 5);
  });
  expect(errorP99({ jitter: 0, drift: 1e-4 }, story)).toBeLessThan(0.001);
});

const JUMPS = {
  "a sleep": (line, seconds) => line.sleep(seconds),
  "a sleep and a reconnect": (line, seconds) => [line.sleep(seconds), line.reconnect()],
  "a halt of the authority's clock": (line, seconds) => line.leap(seconds),
};

for (const [name, jump] of Object.entries(JUMPS)) {
  test.each([0.05, 0.2, 61])(
    `the clock is right 5 s after ${name} of %d s, and never ran below half speed`,
    (seconds) => {
      const story = after(40, (line) => {
        jump(line, seconds);
        const errors = line.run(7).slice(-40);
        expect(line.slowest).toBeGreaterThan(0.4999);
        return errors;
      });
      expect(errorP99({}, story)).toBeLessThan(0.004);
      expect(errorP99({ jitter: 0.003, loss: 0.1 }, story)).toBeLessThan(0.004);
    },
  );
}

test("the first packet after a sleep sets the clock, though it answers no ping", () => {
  const line = new ClockLine(1, { jitter: 0 });
  line.run(20);
  line.sleep(60);
  line.receive({ sentAt: line.time - line.down });
  expect([line.estimate.steps, line.error < 0.001]).toEqual([2, true]);
});

test("the clock is right 5 s after a quarter of an hour in a hidden tab", () => {
  const story = after(120, (line) => {
    runWith(line, { hidden: true, fps: 1 }, 900);
    return runWith(line, { hidden: false, fps: 20 }, 10).slice(-100);
  });
  expect(errorP99({ drift: 5e-4 }, story)).toBeLessThan(0.004);
});

test.each([
  [0.003, 0.5],
  [0.03, 3],
])("with a jitter of %d s, pings settle at %d a second", (jitter, rate) => {
  const line = new ClockLine(1, { jitter, fps: 60 });
  line.run(15);
  line.pings = 0;
  line.run(100);
  expect(line.pings / 100).toBeCloseTo(rate, 1);
});

test("a first trip that spanned a sleep cannot hold the clock further off than later trips allow", () => {
  const story = (line) => {
    line.run(0.1);
    line.sleep(0.4);
    line.run(8);
    return runWith(line, { up: 0.02, down: 0.02, jitter: 0 }, 15).slice(-100);
  };
  expect(errorP99({ up: 0.4, down: 0.1, jitter: 0.1 }, story, 40)).toBeLessThan(0.02);
});

test("the rare pings of a calm line follow a drift, a sleep and a slower line", () => {
  const story = after(60, (line) => {
    const errors = line.run(120);
    line.sleep(30);
    line.run(5);
    errors.push(...line.run(60), ...runWith(line, { up: 0.5, down: 0.5 }, 10));
    expect(line.estimate.roundTrip).toBeCloseTo(1, 1);
    return errors;
  });
  expect(errorP99({ up: 0.02, down: 0.02, jitter: 0.003, drift: 5e-4 }, story, 20)).toBeLessThan(0.004);
});
