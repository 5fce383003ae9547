import { RGBAFormat } from "three";
import { type Block, loadKernel } from "../../../pose/kernel/kernel.ts";
import { FloatTexture } from "./float-texture.ts";
import { TEXTURE_SIZE } from "./layout.ts";
import { unsupported } from "./refusals.ts";

/** Every member's record, end to end, in memory that the kernel writes and the GPU uploads as one texture. */
export class Records {
  readonly texture: FloatTexture;
  /** How many records lie side by side in the texture. */
  readonly perRow: number;
  private readonly floats: number;
  private readonly kernel = loadKernel();
  private count = 0;
  private capacityRows = 0;
  /** They are in `block`, or in `own` where there is no kernel or no room in it. */
  private block: Block | undefined = undefined;
  private own: Float32Array | undefined = new Float32Array(0);
  private start = 0;

  /** @param floats The size of one record: a multiple of 4. */
  constructor(floats: number) {
    this.floats = floats;
    this.perRow = Math.floor((TEXTURE_SIZE * 4) / floats);
    if (this.perRow === 0) throw unsupported("The model has too many joints and morph targets for a crowd's texture.");
    this.texture = new FloatTexture((this.perRow * floats) / 4, RGBAFormat);
  }

  /** Do not keep it: the kernel's memory is replaced when it grows. */
  get values(): Float32Array {
    return this.own ?? (this.kernel?.f32 as Float32Array);
  }

  /** Where a record starts in `values`. */
  startOf(index: number): number {
    return this.start + index * this.floats;
  }

  /** Returns the index of a new record. */
  add(): number {
    const most = this.perRow * TEXTURE_SIZE;
    if (this.count === most) throw unsupported(`A crowd of this model holds ${most} members. Make a second crowd.`);
    if (this.count === this.capacityRows * this.perRow) this.grow(Math.min(this.capacityRows * 2 || 1, TEXTURE_SIZE));
    return this.count++;
  }

  /** The last record takes its place. */
  remove(index: number): void {
    this.count--;
    this.values.copyWithin(this.startOf(index), this.startOf(this.count), this.startOf(this.count + 1));
  }

  /** Has the next draw upload them. There must be at least one. */
  upload(): void {
    const rows = this.texture.fit(Math.ceil(this.count / this.perRow), this.capacityRows);
    this.texture.upload(this.values.subarray(this.start, this.startOf(rows * this.perRow)));
  }

  /** Whether the kernel's memory has grown since `upload`, which leaves the texture's view empty. */
  get isViewStale(): boolean {
    return this.texture.value.image.data?.buffer !== this.values.buffer;
  }

  dispose(): void {
    if (this.block) this.kernel?.free(this.block);
    this.texture.value.dispose();
  }

  private grow(rows: number): void {
    const floats = rows * this.perRow * this.floats;
    const block = this.kernel?.allocate(floats * 4, this);
    const kept = this.values.subarray(this.start, this.startOf(this.count));
    this.own = block?.address ? undefined : new Float32Array(floats);
    this.start = (block?.address ?? 0) >> 2;
    this.values.set(kept, this.start);
    if (this.block) this.kernel?.free(this.block);
    this.block = block;
    this.capacityRows = rows;
  }
}
