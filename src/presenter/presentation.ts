import type { Clock } from "../base/clock.ts";
import type { EventQueue } from "../base/events.ts";
import type { Limits } from "../base/limits.ts";
import type { Context } from "../playback/handle.ts";
import { ContentCoordinator } from "./content/coordinator.ts";
import type { PRESENTER_DEFAULTS, PresenterContext } from "./context.ts";
import type { HostPresenter } from "./host-presenter.ts";
import { PresentationMeter } from "./meter.ts";
import type { ContentOptions } from "./types.ts";

/** Everything that one replica shows. */
export class Presentation<Content> implements PresenterContext<Content> {
  readonly clock: Clock;
  readonly events: EventQueue;
  readonly limits: Readonly<Limits>;
  readonly settings: Readonly<typeof PRESENTER_DEFAULTS>;
  readonly content: ContentCoordinator<Content>;
  readonly meter: PresentationMeter;
  readonly hosts = new Set<HostPresenter<Content>>();
  framedAt = -Infinity;
  lastFramedAt = -Infinity;

  constructor(context: Context, options: ContentOptions<Content>, settings: typeof PRESENTER_DEFAULTS) {
    const { load, unload, sizeOf } = options;
    this.clock = context.clock;
    this.events = context.events;
    this.limits = context.limits;
    this.settings = settings;
    this.content = new ContentCoordinator(context, { ...settings, load, unload, sizeOf });
    this.meter = new PresentationMeter(context.clock);
  }

  frame(now: number): void {
    this.lastFramedAt = this.framedAt;
    this.framedAt = now;
    for (const host of this.hosts) host.frame(now);
    this.content.update(now);
  }
}
