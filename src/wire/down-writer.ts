import type { Catalog } from "../catalog/catalog.ts";
import { REFUSALS } from "./format.ts";
import type { Answer } from "./messages.ts";
import { RUN_BYTES, type Writer } from "./writer.ts";

export function writePin(out: Writer, catalog: Catalog, index: number): void {
  const pin = catalog.pins[index];
  out.uint(index);
  out.uint(catalog.revisions[index] * 2 + Number(catalog.find(pin.info.name) === pin));
  out.json(pin.info);
}

export function writeAnswer(out: Writer, { number, outcome, identity }: Answer): void {
  out.section(outcome.ok ? Number(identity !== undefined) : REFUSALS.indexOf(outcome.reason) + 2, () => {
    out.uint(number);
    if (!outcome.ok) out.text(outcome.detail ?? "");
    if (!identity) return;
    out.fixed(identity.run, RUN_BYTES);
    out.uint(identity.hostNumber);
    out.uint(identity.epoch);
  });
}
