import { describeCause } from "../../base/errors.ts";
import { Allocator } from "./allocator.ts";
import { hex } from "./binary.generated.ts";

const PAGE_BYTES = 65_536;
/** 1 GiB, which keeps every address a small integer to the JavaScript engine. What does not fit uses typed arrays. */
const MOST_PAGES = 16_384;

/** See assembly/index.ts. Arguments are addresses and counts. */
export interface KernelExports {
  evaluate(job: number, scratch: number): void;
  matricesOfLocals(skeleton: number, out: number, scratch: number): void;
  palette(entries: number, count: number, matrices: number, out: number): void;
  prepareSkeleton(skeleton: number): void;
  skin(joints: number, count: number, matrices: number, world: number, out: number): void;
}

/** A range of kernel memory. Its address is 0 once it is freed, or if there was no room. */
export interface Block {
  address: number;
  readonly bytes: number;
}

/** The WebAssembly instance and its memory. The views are replaced when it grows: never keep one past `allocate`. */
export class Kernel {
  /** @internal Left out of the declarations, as is `memory`: a server may have no types for WebAssembly. */
  module: WebAssembly.Module;
  /** @internal */
  memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES });
  exports: KernelExports;
  isShared = false;
  u8 = new Uint8Array(this.memory.buffer);
  i32 = new Int32Array(this.memory.buffer);
  f32 = new Float32Array(this.memory.buffer);
  f64 = new Float64Array(this.memory.buffer);
  /** Work on other threads, which must end before memory that it may use is freed. */
  readonly queues = new Set<{ finish(): void }>();
  private readonly allocator = new Allocator();
  private readonly dropped = new FinalizationRegistry<Block>((block) => this.free(block));
  private work: Block = { address: 0, bytes: 0 };

  constructor() {
    this.module = compile(hex);
    this.exports = instantiate(this.module, this.memory);
  }

  get usedBytes(): number {
    return this.allocator.used;
  }

  /** The memory is not zeroed. It is freed when `owner` is collected, if not before. */
  allocate(bytes: number, owner: object): Block {
    const block = { address: this.allocator.take(bytes), bytes };
    if (this.reach(this.allocator.top)) this.dropped.register(owner, block, block);
    else this.free(block);
    return block;
  }

  hasRoom(bytes: number): boolean {
    const block = this.allocate(bytes, this);
    const isFound = block.address !== 0;
    this.free(block);
    return isFound;
  }

  free(block: Block): void {
    if (block.address === 0) return;
    for (const queue of this.queues) queue.finish();
    this.dropped.unregister(block);
    this.allocator.give(block.address, block.bytes);
    block.address = 0;
  }

  /** The address of this thread's working memory, or 0. It holds nothing from one use to the next. */
  workspace(bytes: number): number {
    if (bytes > this.work.bytes || this.work.address === 0) {
      this.free(this.work);
      this.work = this.allocate(bytes * 2, this);
    }
    return this.work.address;
  }

  /** Moves to shared memory, with all addresses kept. Changes nothing if it throws. */
  share(sharedHex: string): void {
    if (this.isShared) return;
    const module = compile(sharedHex);
    const memory = new WebAssembly.Memory({ initial: this.u8.length / PAGE_BYTES, maximum: MOST_PAGES, shared: true });
    this.exports = instantiate(module, memory);
    new Uint8Array(memory.buffer).set(this.u8);
    this.module = module;
    this.memory = memory;
    this.isShared = true;
    this.view();
  }

  private reach(end: number): boolean {
    if (end <= this.u8.length) return true;
    const pages = this.u8.length / PAGE_BYTES;
    const needed = Math.ceil(end / PAGE_BYTES);
    try {
      this.memory.grow(Math.max(needed, Math.min(Math.ceil(pages * 1.25), MOST_PAGES)) - pages);
    } catch {
      return false;
    }
    this.view();
    return true;
  }

  private view(): void {
    const { buffer } = this.memory;
    this.u8 = new Uint8Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}

function compile(digits: string): WebAssembly.Module {
  const bytes = new Uint8Array(digits.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = Number.parseInt(digits.slice(i * 2, i * 2 + 2), 16);
  return new WebAssembly.Module(bytes);
}

function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): KernelExports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as KernelExports;
}

let loaded: Kernel | undefined;
let refusal: string | undefined;

/** Compiled on first use. Undefined where WebAssembly, or its SIMD, is missing or forbidden. */
export function loadKernel(): Kernel | undefined {
  if (loaded !== undefined || refusal !== undefined) return loaded;
  try {
    loaded = new Kernel();
  } catch (error) {
    refusal = describeCause(error);
  }
  return loaded;
}

/** What {@link kernelInfo} says of the code that poses. */
export interface KernelInfo {
  /** Which code poses: the WebAssembly kernel, or the fallback. */
  readonly path: "simd" | "typed-arrays";
  /** Why it is the fallback. */
  readonly reason?: string;
  /** Kernel memory that poses, clips and skeletons hold now. */
  readonly usedBytes: number;
  /** The size of the kernel's memory. What is given back is used again, but WebAssembly memory never shrinks. */
  readonly reservedBytes: number;
}

/**
 * Says which path poses here, and how much memory the kernel holds.
 *
 * @example
 * const { path, reason } = kernelInfo();
 * if (path !== "simd") console.warn(`Posing without WebAssembly: ${reason}`);
 */
export function kernelInfo(): KernelInfo {
  const kernel = loadKernel();
  if (!kernel) return { path: "typed-arrays", reason: refusal, usedBytes: 0, reservedBytes: 0 };
  return { path: "simd", usedBytes: kernel.usedBytes, reservedBytes: kernel.u8.length };
}
