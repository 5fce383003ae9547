import { MATRIX_BYTES } from "./kernel/format.ts";
import type { Block, Kernel } from "./kernel/kernel.ts";
import type { Skeleton } from "./skeleton.ts";
import { modelMatrices } from "./typed/matrices.ts";
import type { Queue } from "./workers/queue.ts";

const restMatrices = new WeakMap<Skeleton, Float32Array>();

/**
 * One pose's model matrices, by slot. They move to kernel memory only when posed a second time: the garbage collector
 * cannot see that memory fill, and a server may make and drop a pose for every hit that it checks.
 */
export class Matrices {
  /** In kernel memory, or 0. */
  address = 0;
  readonly queue: Queue | undefined;
  /** The round of the queue in which they were last handed to it. */
  round = -1;
  private kernel: Kernel | undefined = undefined;
  private block: Block | undefined = undefined;
  private own: Float32Array | undefined = undefined;
  private readonly skeleton: Skeleton;

  constructor(skeleton: Skeleton, queue?: Queue) {
    this.skeleton = skeleton;
    this.queue = queue;
  }

  get bytes(): number {
    return this.skeleton.matrixParents.length * MATRIX_BYTES;
  }

  /** The array that holds them from `address >> 2` on, with any work on them finished. Do not keep it. */
  read(): Float32Array {
    if (this.kernel === undefined) return this.own ?? this.atRest();
    this.settle();
    return this.kernel.f32;
  }

  settle(): void {
    if (this.queue !== undefined && this.queue.round === this.round) this.queue.finish();
  }

  /** Where the kernel should write them; 0 if they stay outside its memory for now. */
  reside(kernel: Kernel): number {
    if (this.address !== 0 || this.own === undefined) return this.address;
    this.block = kernel.allocate(this.bytes, this);
    this.address = this.block.address;
    if (this.address === 0) return 0;
    this.kernel = kernel;
    this.own = undefined;
    return this.address;
  }

  /** An array of their own to write them to, outside kernel memory. */
  outside(): Float32Array {
    if (this.address !== 0) this.reset();
    this.own ??= new Float32Array(this.bytes / 4);
    return this.own;
  }

  /** Back to the rest pose, holding no memory. */
  reset(): void {
    if (this.block) this.kernel?.free(this.block);
    this.address = 0;
    this.kernel = this.block = this.own = undefined;
  }

  private atRest(): Float32Array {
    let matrices = restMatrices.get(this.skeleton);
    if (matrices === undefined) {
      matrices = new Float32Array(this.bytes / 4);
      modelMatrices(this.skeleton.rest, this.skeleton.matrixParents, matrices);
      restMatrices.set(this.skeleton, matrices);
    }
    return matrices;
  }
}
