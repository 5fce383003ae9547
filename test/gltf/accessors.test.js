// glTF-Transform is the judge of what an accessor holds, and of what a matrix is made of.
import { Accessor, MathUtils, WebIO } from "@gltf-transform/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeAccessors } from "../../src/gltf/accessors.ts";
import { decompose } from "../../src/gltf/decompose.ts";

const SHAPE = fc.record({
  componentType: fc.constantFrom(5120, 5121, 5122, 5123, 5125, 5126),
  type: fc.constantFrom("SCALAR", "VEC2", "VEC3", "VEC4"),
  count: fc.integer({ min: 3, max: 6 }),
  normalized: fc.boolean(),
  byteOffset: fc.constantFrom(0, 4),
  bufferView: fc.constantFrom(0, 1, undefined),
  sparse: fc.constantFrom(undefined, {
    count: 2,
    indices: { bufferView: 2, byteOffset: 0, componentType: 5123 },
    values: { bufferView: 0, byteOffset: 8 },
  }),
});

test("every kind of accessor decodes as it does in glTF-Transform", async () => {
  const property = fc.asyncProperty(SHAPE, fc.uint8Array({ minLength: 160, maxLength: 160 }), async (shape, noise) => {
    const bytes = Uint8Array.of(...noise, 0, 0, 2, 0);
    const views = [{ byteLength: 160 }, { byteLength: 160, byteStride: 20 }, { byteOffset: 160, byteLength: 4 }];
    const json = {
      asset: { version: "2.0" },
      accessors: [{ ...shape, normalized: false }],
      bufferViews: views.map((view) => ({ ...view, buffer: 0 })),
      buffers: [{ uri: "keys.bin", byteLength: bytes.length }],
    };
    const document = await new WebIO().readJSON({ json, resources: { "keys.bin": bytes } });
    const isScaled = shape.normalized && Accessor.getComponentSize(shape.componentType) < 4;
    const expected = Float32Array.from(document.getRoot().listAccessors()[0].getArray(), (value) =>
      isScaled ? MathUtils.decodeNormalizedInt(value, shape.componentType) : value,
    );
    const view = (i) => ({
      data: new DataView(bytes.buffer),
      start: views[i].byteOffset ?? 0,
      length: views[i].byteLength,
      stride: views[i].byteStride ?? 0,
    });
    expect([...decodeAccessors(new Map([[0, shape]]), { view }).get(0)]).toEqual([...expected]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a matrix decomposes into what composes it again, mirrored or not", () => {
  const numbers = (length) =>
    fc.array(fc.constantFrom(-3, -1, -0.2, 0.01, 0.5, 2), { minLength: length, maxLength: length });
  const property = fc.property(numbers(3), numbers(4), numbers(3), (place, turn, size) => {
    const unit = turn.map((part) => part / Math.hypot(...turn));
    const matrix = MathUtils.compose(place, unit, size, []);
    const { translation, rotation, scale } = decompose(matrix);
    expect(MathUtils.compose(translation, rotation, scale, [])).toEqual(matrix.map((each) => expect.closeTo(each, 9)));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
