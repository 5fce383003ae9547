import { DataTexture, FloatType, type PixelFormat } from "three";

/** Spare rows spare a new texture for every few members that come, but all rows are uploaded on every frame. */
const GROWTH = 1.0625;

/** The value of a sampler uniform: floats of a fixed width, in as many rows as are needed. */
export class FloatTexture {
  /** A uniform's `value`. Replaced when its height changes, which WebGL does not allow. */
  value: DataTexture;
  private readonly width: number;
  private readonly format: PixelFormat;

  constructor(width: number, format: PixelFormat) {
    this.width = width;
    this.format = format;
    this.value = new DataTexture(null, width, 0, format, FloatType);
  }

  /** Returns the count of rows that it has now: at least `rows`, and at most `most`. */
  fit(rows: number, most: number): number {
    const { height } = this.value.image;
    if (rows <= height && height <= Math.min(rows * 2, most)) return height;
    this.value.dispose();
    this.value = new DataTexture(null, this.width, Math.min(Math.floor(rows * GROWTH), most), this.format, FloatType);
    return this.value.image.height;
  }

  /** Has the next draw upload these values. */
  upload(values: Float32Array): void {
    this.value.image.data = values;
    this.value.needsUpdate = true;
  }
}
