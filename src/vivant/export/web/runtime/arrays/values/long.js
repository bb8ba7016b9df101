/**
 * 64-bit integers.
 *
 * Most are small, and a double holds them exactly. An array that has held a larger one is `wide`:
 * its doubles are then the nearest to each value, and a second store has what they are off by.
 * Arithmetic on wide arrays goes through BigInt64Array, which engines compile to machine integers.
 */

import { contiguousArray } from "./casting.js";
import { FLOAT64, UINT64 } from "./dtypes.js";
import { denseStrides, emptyArray, zeroDoubles } from "./layout.js";
import { NDArray } from "./ndarray.js";

/** @typedef {import("./dtypes.js").DType} DType */

/** Below this, sums and remainders of two integers are exact in doubles. */
export const WIDE = 2 ** 52;
export const WORD = 2 ** 32;

/** @param {NDArray} a */
export function isWide(a) {
  return (a.base ?? a).residues !== null;
}

/**
 * Make an array wide, with all that share its memory.
 * @param {NDArray} a
 */
export function residueStore(a) {
  const owner = a.base ?? a;
  owner.residues ??= zeroDoubles(a.data.length);
  return owner.residues;
}

/**
 * What each of an array's doubles is off by. It is a view only if the array is wide.
 * @param {NDArray} a
 */
export function residuePlane(a) {
  if (isWide(a)) return new NDArray(FLOAT64, residueStore(a), a.offset, a.shape, a.strides, null);
  const still = a.strides.map(() => 0);
  return new NDArray(FLOAT64, zeroDoubles(1), 0, a.shape, still, null);
}

/**
 * A copy in C's order whose store is a typed array of 64-bit integers.
 * @param {NDArray} a
 * @param {DType} dtype
 */
export function toLongs(a, dtype) {
  const source = contiguousArray(a);
  const { data, offset } = source;
  const { residues } = source.base ?? source;
  const words = new Int32Array(2 * a.size);
  for (let n = 0; n < a.size; n++) {
    const high = Math.floor(data[offset + n] / WORD);
    const low = data[offset + n] - high * WORD + (residues ? residues[offset + n] : 0);
    words[2 * n] = low;
    words[2 * n + 1] = high + Math.floor(low / WORD);
  }
  const longs = new (dtype === UINT64 ? BigUint64Array : BigInt64Array)(words.buffer);
  return new NDArray(
    dtype,
    /** @type {any} */ (longs),
    0,
    a.shape,
    denseStrides(a.shape, 1, null),
    null,
  );
}

/**
 * @param {ArrayBufferLike} buffer 64-bit integers in C's order
 * @param {DType} dtype
 * @param {number[]} shape
 */
export function fromLongs(buffer, dtype, shape) {
  const result = emptyArray(dtype, shape);
  const words = new Int32Array(buffer);
  const isUnsigned = dtype === UINT64;
  for (let n = 0; n < result.size; n++) {
    const high = (isUnsigned ? words[2 * n + 1] >>> 0 : words[2 * n + 1]) * WORD;
    const low = words[2 * n] >>> 0;
    const nearest = high + low;
    result.data[n] = nearest;
    if (Math.abs(nearest) >= WIDE) residueStore(result)[n] = high - nearest + low;
  }
  return result;
}

/**
 * The inverse of `toLongs`.
 * @param {NDArray} a
 */
export function narrowLongs(a) {
  return fromLongs(longsBuffer(a), a.dtype, a.shape);
}

/**
 * @param {NDArray} a a result of `toLongs`
 * @returns {ArrayBuffer}
 */
export function longsBuffer(a) {
  return /** @type {Value} */ (a.data).buffer;
}
