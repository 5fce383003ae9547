import { badArgument } from "../base/checks.ts";
import { printable, quote } from "../base/errors.ts";
import type { Layering } from "../catalog/types.ts";
import { NONE } from "../playback/record.ts";
import type { Layer } from "../playback/types.ts";
import type { ContentLease } from "./content/lease.ts";
import type { PresenterContext } from "./context.ts";
import { Fits } from "./fit.ts";
import type { Evaluator } from "./types.ts";

const GOLDEN_RATIO = 0.618034;

let bindingsMade = 0;

/** A host's evaluator: which skeleton it stands for, what fits that, and how often it is posed. */
export class EvaluatorBinding<Content> {
  evaluator: Evaluator<Content> | undefined;
  /** Counts the changes of skeleton. */
  generation = 0;
  poseInterval = 0;
  /** What the evaluator last threw, while it goes on throwing. */
  failure: { cause: unknown } | undefined;
  readonly hostId: string;
  readonly #context: PresenterContext<Content>;
  /** Spreads hosts with one pose interval over its frames. */
  readonly #posePhase = (bindingsMade++ * GOLDEN_RATIO) % 1;
  #poseAt = -Infinity;
  #fits: Fits<Content> | undefined;
  #key: unknown;

  constructor(context: PresenterContext<Content>, hostId: string) {
    this.#context = context;
    this.hostId = hostId;
  }

  attach(evaluator: Evaluator<Content>): void {
    if (typeof evaluator?.present !== "function") {
      throw badArgument("An evaluator", "an object with a present function", evaluator);
    }
    const { meter, events } = this.#context;
    if (this.#fits && Object.is(evaluator.key, this.#key)) {
      meter.metrics.sameMeshNoops++;
    } else {
      if (this.#fits) {
        meter.metrics.evaluatorRebuilds++;
        this.generation++;
      }
      this.#fits = new Fits(this.hostId, events);
      this.#key = evaluator.key;
    }
    this.#set(evaluator);
  }

  detach(): void {
    this.#set(undefined);
  }

  setPoseInterval(seconds: number): void {
    if (typeof seconds !== "number" || !(seconds >= 0)) throw badArgument("A pose interval", "0 or more", seconds);
    if (seconds === Infinity) this.#poseAt = Infinity;
    else if (seconds < this.poseInterval) this.#poseAt = -Infinity;
    this.poseInterval = seconds;
  }

  /** Why the leased content does not fit the skeleton, or "". Each clip that does not is reported once. */
  misfitOf(lease: ContentLease<Content> | undefined): string {
    let first = "";
    for (const entry of lease?.entries ?? NONE) {
      const problem = this.evaluator && this.#fits?.problemWith(this.evaluator, entry);
      first ||= problem ?? "";
    }
    return first;
  }

  /** What the evaluator has against the mask, or "". It is reported once, and keeps no layer out. */
  checkMask(mask: Layering["mask"]): string {
    return (mask && this.evaluator?.checkMask && this.#fits?.problemWithMask(this.evaluator, mask)) || "";
  }

  /** How the evaluator adapts the leased content to its skeleton, if it says. */
  describe(lease: ContentLease<Content> | undefined): string {
    const notes = lease?.entries.map(({ resident }) => resident && this.evaluator?.describe?.(resident.content));
    return printable(notes?.find(Boolean) ?? "");
  }

  /** Hands the layers over, if the pose interval allows or `isForced`. */
  present(layers: readonly Layer<Content>[], now: number, isForced = false): void {
    const { evaluator, poseInterval } = this;
    try {
      if (now < this.#poseAt && !isForced) {
        if (poseInterval < Infinity) evaluator?.repeat?.();
        return;
      }
      if (poseInterval > 0) {
        this.#poseAt = (Math.floor(now / poseInterval + this.#posePhase) + 1 - this.#posePhase) * poseInterval;
      }
      evaluator?.present(layers);
      this.failure = undefined;
    } catch (cause) {
      if (!this.failure)
        this.#context.events.reportThrow("evaluator-failed", `The evaluator of ${quote(this.hostId)}`, cause);
      this.failure = { cause };
    }
  }

  #set(evaluator: Evaluator<Content> | undefined): void {
    this.evaluator = evaluator;
    this.failure = undefined;
    if (this.poseInterval < Infinity) this.#poseAt = -Infinity;
  }
}
