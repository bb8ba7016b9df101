/** Arrays as bytes, and views that are given in bytes. */

import { unsupported, valueError } from "../../core/errors.js";
import { toIndex } from "../../core/numbers.js";
import { Bytes, bytesOfNumbers } from "../../types/bytes.js";
import { reshapeArray } from "../routines/shapes.js";
import { contiguousArray, copyElements } from "./casting.js";
import { FLOAT16, FLOAT32, FLOAT64, partType, toDType } from "./dtypes.js";
import { emptyArray, toIntegers, toShape, viewOf, zeroArray } from "./layout.js";
import { fromLongs, longsBuffer, toLongs } from "./long.js";
import { NDArray } from "./ndarray.js";

/** @typedef {import("./dtypes.js").DType} DType */

/**
 * The typed array that has the bytes of a dtype, or of its parts.
 * @param {DType} dtype
 */
function typedArrayFor(dtype) {
  const part = partType(dtype);
  if (part === FLOAT64) return Float64Array;
  if (part === FLOAT32) return Float32Array;
  if (dtype === FLOAT16) throw unsupported(`the bytes of ${dtype.name}`);
  const sizes = dtype.min
    ? [Int8Array, Int16Array, Int32Array]
    : [Uint8Array, Uint16Array, Uint32Array];
  return sizes[part.itemsize >> 1];
}

/**
 * `a.tobytes()`
 * @param {NDArray} a
 */
export function arrayToBytes(a) {
  if (a.dtype.isLong) return new Bytes(new Uint8Array(longsBuffer(toLongs(a, a.dtype))));
  return bytesOfNumbers(typedArrayFor(a.dtype), doublesOf(a));
}

/**
 * The bytes of a real array as float32, with no array in between.
 * @param {NDArray} a
 */
export function singlesOf(a) {
  return bytesOfNumbers(Float32Array, doublesOf(a));
}

/** @param {NDArray} a */
function doublesOf(a) {
  const count = a.size * a.dtype.slots;
  const { data, offset } = contiguousArray(a);
  return data.length === count ? data : data.slice(offset, offset + count);
}

/**
 * A new array of one axis.
 * @param {Bytes} bytes
 * @param {Value} spelling
 */
export function arrayFromBytes(bytes, spelling) {
  const dtype = toDType(spelling);
  const { buffer, length } = /** @type {Uint8Array<ArrayBuffer>} */ (bytes.data);
  if (length % dtype.itemsize) {
    throw valueError("buffer size must be a multiple of element size");
  }
  const shape = [(length / dtype.itemsize) | 0];
  if (dtype.isLong) return fromLongs(buffer.slice(0, length), dtype, shape);
  const result = emptyArray(dtype, shape);
  const numbers = new (typedArrayFor(dtype))(buffer, 0, result.size * dtype.slots);
  for (let n = 0; n < numbers.length; n++) result.data[n] = numbers[n];
  return result;
}

/**
 * Fill an array with what it held when the page was exported.
 * @param {NDArray} a
 * @param {Bytes | string} values in C's order, with one for all of an axis along which `a` repeats
 * @param {Value} stored their type
 * @param {boolean} isWriteable
 */
export function thawArray(a, values, stored, isWriteable) {
  const shape = a.shape.map((length, axis) => (a.strides[axis] ? length : Math.min(length, 1)));
  const bytes =
    typeof values === "string"
      ? new Bytes(new Uint8Array(Float64Array.from(values.split(" "), Number).buffer))
      : values;
  copyElements(viewOf(a, shape, a.strides), reshapeArray(arrayFromBytes(bytes, stored), shape));
  a.isWriteable = isWriteable;
  return a;
}

/**
 * `np.ndarray(...)`
 * @param {Value} shape
 * @param {Value} dtype
 * @param {Value} buffer
 * @param {Value} offset
 * @param {Value} strides
 */
export function stridedArray(shape, dtype = null, buffer = null, offset = 0, strides = null) {
  if (buffer === null && strides === null) return zeroArray(toDType(dtype), toShape(shape));
  if (!(buffer instanceof NDArray) || strides === null) throw unsupported("this np.ndarray(...)");
  return viewInBytes(buffer, dtype, shape, offset, strides, buffer.isWriteable);
}

/**
 * A view whose offset and strides count bytes from the first element of `a`.
 * @param {NDArray} a
 * @param {Value} spelling
 * @param {Value} shape
 * @param {Value} offset
 * @param {Value} strides
 * @param {boolean} isWriteable
 */
export function viewInBytes(a, spelling, shape, offset, strides, isWriteable) {
  const dtype = toDType(spelling);
  const unit = a.dtype.itemsize / a.dtype.slots;
  const steps = [toIndex(offset), ...toIntegers(strides)];
  if (partType(dtype) !== partType(a.dtype) || steps.some((bytes) => bytes % unit)) {
    throw unsupported(`a view of ${a.dtype.name} as ${dtype.name}`);
  }
  const [start, ...own] = steps.map((bytes) => (bytes / unit) | 0);
  const view = viewOf(a, toShape(shape), own, a.offset + start, dtype);
  let first = view.offset;
  let last = first + dtype.slots - 1;
  view.shape.forEach((length, n) => {
    first += Math.min(own[n], 0) * (length - 1);
    last += Math.max(own[n], 0) * (length - 1);
  });
  if (own.length !== view.shape.length || (view.size && (first < 0 || last >= a.data.length))) {
    throw valueError("strides is incompatible with shape of requested array and size of buffer");
  }
  view.isWriteable = isWriteable;
  return view;
}

/**
 * `a.view(dtype)`. Only floats and the complex numbers that are made of them can share memory,
 * so any other type is a copy, and is given only for an array that cannot change.
 * @param {NDArray} a
 * @param {Value} spelling
 */
export function reinterpretArray(a, spelling) {
  const dtype = toDType(spelling);
  if (dtype === a.dtype) return viewOf(a, a.shape, a.strides);
  const last = a.shape.length - 1;
  const length = (a.shape[last] * a.dtype.itemsize) / dtype.itemsize;
  if (!Number.isInteger(length) || (a.shape[last] > 1 && a.strides[last] !== a.dtype.slots)) {
    throw valueError("To change to this dtype, the last axis must be contiguous and divide evenly");
  }
  const shape = [...a.shape.slice(0, last), length | 0];
  if (partType(dtype) === partType(a.dtype)) {
    return viewOf(a, shape, [...a.strides.slice(0, last), dtype.slots], a.offset, dtype);
  }
  if ((a.base ?? a).isWriteable) throw unsupported(`a view of ${a.dtype.name} as ${dtype.name}`);
  const copy = arrayFromBytes(arrayToBytes(a), dtype);
  copy.isWriteable = false;
  return viewOf(copy, shape, emptyArray(dtype, shape).strides);
}

/**
 * @param {Value} value
 * @param {Value} spelling
 */
export function thawScalar(value, spelling) {
  return toDType(spelling).type(value);
}
