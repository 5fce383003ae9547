import { badArgument } from "../base/checks.ts";
import { quote } from "../base/errors.ts";
import { resolveLimits } from "../base/limits.ts";
import { checkControlAction } from "../catalog/control.ts";
import type { ClipInfo, ControlAction } from "../catalog/types.ts";
import { Binding } from "./binding.ts";
import { type Channel, prepareChannel } from "./channel.ts";
import { bindControl } from "./controls/control.ts";
import type { ClipData } from "./data.ts";
import { loadKernel } from "./kernel/kernel.ts";
import { measuredFrom } from "./reference.ts";
import { type Fit, fitClip } from "./rig/fit.ts";
import { type Skeleton, skeletonOf } from "./skeleton.ts";

/** What a channel costs besides its keys: its objects, and its share of a track's header in the kernel. */
const CHANNEL_BYTES = 400;
/** Keys are held once as given, and about twice that in the kernel, where four joints share a track. */
const KEY_COPIES = 3;

/**
 * A clip's keys, or a control. Immutable, shared by all who play it, and usable on any skeleton that it fits. A humanoid's clip fits
 * any other humanoid.
 *
 * @example
 * const walk = await model.load(model.catalog.get("Walk"));
 * pose.present([{ content: walk, track: "base", time: 0.5, weight: 1 }]);
 */
export class Clip {
  /** As in the catalog. */
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  /** About how much memory it takes while it plays on one skeleton. A replica's content budget counts this. */
  readonly byteLength: number;
  private readonly channels: readonly Channel[];
  private readonly reference: readonly Channel[] | undefined;
  private readonly control: ControlAction | undefined;
  private readonly rest: ClipData["rest"];
  private bindings = new WeakMap<Skeleton, Binding>();
  /** The same bindings, in a form that can be listed but keeps no skeleton alive. */
  private listed: WeakRef<Binding>[] = [];
  private latest: Binding | undefined = undefined;

  /** @internal */
  constructor(data: ClipData, control?: ControlAction) {
    this.name = data.name;
    this.duration = data.duration;
    this.rest = data.rest;
    this.channels = data.channels.map(prepareChannel);
    this.reference = data.reference?.map(prepareChannel);
    this.control = control;
    this.byteLength = this.channels.reduce(
      (sum, { values }) => sum + values.byteLength * KEY_COPIES + CHANNEL_BYTES,
      0,
    );
  }

  /** Gives its kernel memory back, as a replica does on eviction. The clip stays usable, and then takes it again. */
  dispose(): void {
    for (const reference of this.listed) {
      const block = reference.deref()?.block;
      if (block?.address) loadKernel()?.free(block);
    }
    this.listed = [];
    this.bindings = new WeakMap();
    this.latest = undefined;
  }

  /** @internal */
  bind(skeleton: Skeleton): Binding {
    if (this.latest !== undefined && this.latest.skeleton === skeleton) return this.latest;
    this.latest = this.bindings.get(skeleton) ?? this.bindAnew(skeleton);
    return this.latest;
  }

  /** @internal How it would play on a skeleton. This retargets nothing yet. */
  fit(skeleton: Skeleton): Fit {
    const { name, channels, reference, rest } = this;
    const fitOf = (keys: readonly Channel[]) => fitClip(name, keys, rest && skeletonOf(rest), skeleton);
    const fit = fitOf(channels);
    return reference ? { ...fit, links: () => measuredFrom(fit.links(), fitOf(reference).links()) } : fit;
  }

  private bindAnew(skeleton: Skeleton): Binding {
    const control = this.control && bindControl(this.name, this.control, skeleton);
    const binding = new Binding(this.fit(skeleton), skeleton, control);
    this.bindings.set(skeleton, binding);
    this.listed = [...this.listed.filter((reference) => reference.deref()), new WeakRef(binding)];
    return binding;
  }
}

const controlClips = new WeakMap<ClipInfo, Clip>();

/** The content of a control, which is all in its entry in the catalog. */
export function controlClip(info: ClipInfo): Clip {
  let clip = controlClips.get(info);
  if (clip === undefined) {
    // How long a name may be is up to the catalog that holds it.
    const limits = resolveLimits({ nameBytes: Number.MAX_SAFE_INTEGER });
    const control = checkControlAction(info.control, `Control ${quote(String(info.name))}`, limits);
    clip = new Clip({ name: info.name, duration: 0, channels: [] }, control);
    controlClips.set(info, clip);
  }
  return clip;
}

export function checkClip(content: unknown): Clip {
  if (content instanceof Clip) return content;
  throw badArgument("A layer's content", "a Clip, from a model's load() or from clipLoader()", content);
}
