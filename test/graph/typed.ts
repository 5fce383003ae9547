// Compiled by types.test.js. Each marked line must fail to compile, and nothing else.
import type { AuthorityOptions, Host } from "playhead";
import { type Driver, defineGraph, type Graph } from "playhead/graph";

interface Input {
  speed: number;
}
declare const host: Host;

const hero = defineGraph<Input>()({
  base: {
    start: "move",
    defaults: { fadeIn: 0.1 },
    states: { move: { loop: true, blend: (input) => [input.speed] }, roll: { next: "move" } },
    transitions: [{ from: "move", to: "roll", on: "roll", when: ({ speed }) => speed > 1, while: { arms: [null] } }],
  },
  arms: {
    states: { slash: { mask: { include: ["@spine"] } } },
    transitions: [
      { from: null, to: "slash", on: "attack" },
      { from: ["slash"], to: null, when: (input) => input.speed > 5 },
    ],
  },
  eyes: { start: "look", startWhile: { base: ["move"] }, states: { look: { target: (input) => [input.speed, 0, 1] } } },
});
const driver = hero.drive(host);
driver.update({ speed: 1 });
driver.send("attack");
driver.send("roll");
export const state: "move" | "roll" | null = driver.state("base");
export const authorize: AuthorityOptions["authorize"] = hero.authorize;
export const general: [Graph<Input>, Driver<Input>] = [hero, driver];
// @ts-expect-error: no such event
driver.send("atack");
// @ts-expect-error: no such track
driver.state("legs");
// @ts-expect-error: a state of another track
export const never = driver.state("base") === "slash";
// @ts-expect-error: not the input
driver.update({ pace: 1 });

const define = defineGraph<Input>();
// @ts-expect-error: no such start
define({ base: { start: "mvoe", states: { move: {} } } });
// @ts-expect-error: no such next
define({ base: { states: { move: { next: "mvoe" } } } });
// @ts-expect-error: no such target
define({ base: { states: { move: {} }, transitions: [{ from: null, to: "mvoe", on: "go" }] } });
// @ts-expect-error: no such source
define({ base: { states: { move: {} }, transitions: [{ from: ["mvoe"], to: null, when: ({ speed }) => speed > 0 }] } });
// @ts-expect-error: a state of another track
define({ a: { states: { x: {} } }, b: { start: "y", startWhile: { a: ["y"] }, states: { y: {} } } });
// @ts-expect-error: no such track
define({ a: { states: { x: {} } }, b: { start: "y", startWhile: { c: ["x"] }, states: { y: {} } } });
// @ts-expect-error: the input has no such field
define({ base: { states: { move: { blend: (input) => [input.pace] } } } });

// One annotation gives the input's type as well.
const inferred = defineGraph({
  base: {
    states: { move: { blend: (input: Input) => [input.speed] } },
    transitions: [{ from: null, to: "move", on: "go", when: (input) => input.speed > 0 }],
  },
}).drive(host);
inferred.update({ speed: 1 });
inferred.send("go");
// @ts-expect-error: no such event
inferred.send("og");
// @ts-expect-error: not the input
inferred.update({ pace: 1 });
// @ts-expect-error: no such start
defineGraph({ base: { start: "mvoe", states: { move: {} } } });

// Given the input's type in the same call, TypeScript infers no names, and they are checked at run time.
defineGraph<Input>({
  base: { states: { move: {} }, transitions: [{ from: null, to: "move", on: "go", when: ({ speed }) => speed > 0 }] },
})
  .drive(host)
  .send("go");
