// Imported only for a file that has meshopt keys, since the decoder is a large download.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { describeCause } from "../base/errors.ts";
import { badModel } from "../files/refusal.ts";
import type { Meshopt } from "./schema.ts";

/** At best meshopt takes two bits for 256 bytes. */
const BEST_RATIO = 1024;

/** The bytes of a compressed buffer view. `what` names the view in messages. */
export async function unpack(stored: Uint8Array, packing: Meshopt, what: string): Promise<Uint8Array> {
  const { count, byteStride, mode, filter } = packing;
  if (count * byteStride > stored.length * BEST_RATIO || !strideFits(packing)) {
    throw badModel(`${what} has a meshopt count or byteStride that cannot be right`);
  }
  try {
    await MeshoptDecoder.ready;
    return await MeshoptDecoder.decodeGltfBufferAsync(count, byteStride, stored, mode, filter);
  } catch (cause) {
    throw badModel(`${what} cannot be unpacked with meshopt (${describeCause(cause)})`);
  }
}

/** The decoder trusts these, and would write outside its buffers. */
function strideFits({ byteStride: stride, count, mode, filter }: Meshopt): boolean {
  if (mode !== "ATTRIBUTES") {
    return filter === "NONE" && [2, 4].includes(stride) && (mode === "INDICES" || count % 3 === 0);
  }
  if (filter === "QUATERNION") return stride === 8;
  return filter === "NONE" || filter === "EXPONENTIAL" ? stride % 4 === 0 : stride === 4 || stride === 8;
}
