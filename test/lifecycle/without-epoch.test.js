import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { agreesWithPlainModel, RUNS } from "./property.js";

const ticket = vi.hoisted(() => ({ checksEpoch: false }));

vi.mock("../../src/presenter/content/ticket.ts", async (importOriginal) => {
  const { sameTicket, ...rest } = await importOriginal();
  return { ...rest, sameTicket: (a, b) => sameTicket(a, ticket.checksEpoch ? b : { ...b, epoch: a.epoch }) };
});

test("the model test fails when a ticket's epoch is not checked", async () => {
  const { failed, counterexample } = await fc.check(agreesWithPlainModel, { ...RUNS, endOnFailure: true });
  expect(failed).toBe(true);

  ticket.checksEpoch = true;
  await fc.assert(agreesWithPlainModel, { examples: [counterexample], numRuns: 1 });
});
