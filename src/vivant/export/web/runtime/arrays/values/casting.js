/** Copying elements from one array to another, and changing their type on the way. */

import { unsupported, valueError } from "../../core/errors.js";
import { binaryLoop, copyLoop, runLoop, unaryLoop } from "../elementwise/loops.js";
import { arrayToList, operandOf, toNDArray } from "./conversion.js";
import { BOOL, COMPLEX64, FLOAT16, FLOAT32, partType, UINT32, UINT64 } from "./dtypes.js";
import {
  denseStrides,
  emptyArray,
  isContiguous,
  namedOrder,
  requireBroadcast,
  viewOf,
  zeroArray,
} from "./layout.js";
import { isWide, narrowLongs, residuePlane, residueStore, toLongs, WIDE } from "./long.js";
import { NDArray } from "./ndarray.js";

/** @typedef {import("../elementwise/loops.js").Loop} Loop */
/** @typedef {import("./dtypes.js").DType} DType */

/**
 * A view of the real (0) or imaginary (1) parts, or of one code point of each text.
 * @param {NDArray} a
 * @param {number} part
 */
export function partOf(a, part) {
  return viewOf(a, a.shape, a.strides, a.offset + part, partType(a.dtype));
}

/**
 * Move elements between arrays of one type. `move` is given each set of doubles that holds them.
 * @param {NDArray} target
 * @param {NDArray} source
 * @param {(target: NDArray, source: NDArray) => void} move
 */
export function movePlanes(target, source, move) {
  move(target, source);
  for (let n = 1; n < target.dtype.slots; n++) move(partOf(target, n), partOf(source, n));
  if (target.dtype.isLong && (isWide(source) || isWide(target))) {
    residueStore(target);
    move(residuePlane(target), residuePlane(source));
  }
}

/**
 * @param {NDArray} target
 * @param {NDArray} source
 */
function copyPlane(target, source) {
  runLoop(copyLoop, target, source);
}

/**
 * Copy with no checks: the two share no memory, and `source` broadcasts to `target`.
 * @param {NDArray} target
 * @param {NDArray} source
 */
export function copyElements(target, source) {
  movePlanes(target, readableAs(source, target.dtype), copyPlane);
  return target;
}

/**
 * An array whose doubles are those of `a` as `dtype`. It is `a` itself if they need no change.
 * @param {NDArray} a
 * @param {DType} dtype
 */
export function readableAs(a, dtype) {
  return holdsAsIs(a.dtype, dtype) ? a : castArray(a, dtype);
}

/**
 * @param {DType} from
 * @param {DType} to
 */
function holdsAsIs(from, to) {
  if (from === to) return true;
  if (from.slots !== to.slots || from.level < 0 || from.level > to.level) return false;
  if (to.isInteger) return from.min >= to.min && from.limit <= to.limit;
  return from === BOOL || to.itemsize > from.itemsize || to.itemsize === 8 * to.slots;
}

/** @param {NDArray} a */
export function requireWriteable(a) {
  if (!a.isWriteable) throw valueError("assignment destination is read-only");
}

/**
 * A value made ready to be stored in elements of `target` that have this shape.
 * @param {NDArray} target
 * @param {number[]} shape
 * @param {Value} value
 */
export function assignable(target, shape, value) {
  requireWriteable(target);
  let source = toNDArray(value, target.dtype, true);
  if (source.data === target.data) source = castArray(source, target.dtype);
  while (source.shape.length > shape.length && source.shape[0] === 1) {
    source = viewOf(source, source.shape.slice(1), source.strides.slice(1));
  }
  requireBroadcast(source.shape, shape);
  return source;
}

/**
 * `target[...] = value`
 * @param {NDArray} target
 * @param {Value} value
 */
export function assignArray(target, value) {
  return copyElements(target, assignable(target, target.shape, value));
}

/**
 * A copy as another type, or as the same.
 * @param {NDArray} a
 * @param {DType} dtype
 * @param {Value} letter the order in memory
 * @returns {NDArray}
 */
export function castArray(a, dtype, letter = "K") {
  const from = a.dtype;
  const order = namedOrder(a, letter);
  const isAsIs = holdsAsIs(from, dtype);
  if (isAsIs && !order && a.size && !isWide(a) && isContiguous(a)) {
    const data = a.data.slice(a.offset, a.offset + a.size * dtype.slots);
    return new NDArray(dtype, data, 0, a.shape, denseStrides(a.shape, dtype.slots, null), null);
  }
  if (isAsIs) return copyElements(emptyArray(dtype, a.shape, order), a);
  if (from.level < 0 || dtype.level < 0) {
    if (from.level >= 0) throw unsupported("casting an array to text");
    return a.size ? toNDArray(arrayToList(a), dtype) : emptyArray(dtype, a.shape);
  }
  const result = (dtype.slots > from.slots ? zeroArray : emptyArray)(dtype, a.shape, order);
  if (dtype.isInteger && !from.isInteger) {
    runLoop(truncatingLoop(dtype), result, a);
    if (dtype.isLong && !roundToType(result)) return narrowLongs(toLongs(result, dtype));
  } else if (dtype.isInteger && isWide(a)) {
    if (dtype.isLong) return narrowLongs(toLongs(a, dtype));
    runLoop(lowWordLoop, result, a, residuePlane(a));
  } else if (from.isComplex && dtype === BOOL) {
    runLoop(eitherLoop, result, a, partOf(a, 1));
  } else {
    runLoop(dtype === FLOAT32 ? singleLoop : copyLoop, result, a);
    if (dtype === FLOAT32) return result;
    if (from.slots + dtype.slots === 4) copyPlane(partOf(result, 1), partOf(a, 1));
  }
  return roundToType(result) ? result : narrowLongs(toLongs(result, dtype));
}

const singleLoop = unaryLoop((x) => Math.fround(x));
const lowWordLoop = binaryLoop((x, y) => (x | 0) + y);
const eitherLoop = binaryLoop((x, y) => (x !== 0 || y !== 0 ? 1 : 0));
const toInt32Loop = unaryLoop((x) => (Math.abs(x) < 2 ** 31 ? x | 0 : -(2 ** 31)));
const toInt64Loop = unaryLoop((x) => (Math.abs(x) < 2 ** 63 ? Math.trunc(x) : -(2 ** 63)));
const toUint64Loop = unaryLoop((x) => (x > -(2 ** 63) ? Math.trunc(x) : 2 ** 63));

/**
 * C leaves a float that is out of range undefined. These give what x86 does.
 * @param {DType} dtype
 */
function truncatingLoop(dtype) {
  if (dtype === UINT64) return toUint64Loop;
  return dtype.isLong || dtype === UINT32 ? toInt64Loop : toInt32Loop;
}

/**
 * Round or wrap the doubles of a new array to its type.
 * @param {NDArray} a
 * @returns {boolean} false if it is of 64-bit integers, and they must be worked out as such
 */
export function roundToType(a) {
  const { data, dtype } = a;
  const count = a.size * dtype.slots;
  if (dtype.isLong) {
    const least = Math.max(dtype.min, 1 - WIDE);
    for (let i = 0; i < count; i++) {
      if (!(data[i] >= least && data[i] < WIDE)) return false;
      // This turns -0 into 0.
      data[i] += 0;
    }
  } else if (dtype.isInteger) {
    const spare = 32 - 8 * dtype.itemsize;
    if (dtype.min) for (let i = 0; i < count; i++) data[i] = (data[i] << spare) >> spare;
    else for (let i = 0; i < count; i++) data[i] = (data[i] << spare) >>> spare;
  } else if (dtype === BOOL) {
    for (let i = 0; i < count; i++) data[i] = data[i] === 0 ? 0 : 1;
  } else if (dtype === FLOAT32 || dtype === COMPLEX64) {
    for (let i = 0; i < count; i++) data[i] = Math.fround(data[i]);
  } else if (dtype === FLOAT16) {
    for (let i = 0; i < count; i++) data[i] = roundToHalf(data[i]);
  }
  return true;
}

/**
 * One double, rounded as a floating type or its parts hold it.
 * @param {number} x
 * @param {DType} dtype
 */
export function roundFloat(x, dtype) {
  if (dtype === FLOAT16) return roundToHalf(x);
  return dtype.itemsize === 4 * dtype.slots ? Math.fround(x) : x;
}

/** @param {number} x */
function roundToHalf(x) {
  const size = Math.abs(x);
  if (!(size < 65520)) return x * Infinity;
  // Adding a number 2^42 times as large leaves ten bits after the leading one.
  const large = 2 ** (Math.max(31 - Math.clz32(size * 2 ** 14), 0) + 28);
  return Math.sign(x) * (size + large - large);
}

/**
 * `a` itself if its elements are in C's order, or else a copy.
 * @param {NDArray} a
 */
export function contiguousArray(a) {
  return isContiguous(a) ? a : castArray(a, a.dtype, "C");
}

/**
 * Store `value` in `target` wherever `mask` is true. Both broadcast to it.
 * @param {NDArray} target
 * @param {Value} value
 * @param {Value} mask
 */
export function assignWhere(target, value, mask) {
  const source = readableAs(assignable(target, target.shape, value), target.dtype);
  const chosen = assignable(target, target.shape, readableAs(operandOf(mask), BOOL));
  movePlanes(target, source, (to, from) => runLoop(maskedLoop, to, from, chosen));
  return target;
}

/** @type {Loop} */
const maskedLoop = (n, o, i, si, x, j, sj, y, k, sk) => {
  n |= 0;
  i |= 0;
  si |= 0;
  j |= 0;
  sj |= 0;
  k |= 0;
  sk |= 0;
  for (; n > 0; n = (n - 1) | 0, i = (i + si) | 0, j = (j + sj) | 0, k = (k + sk) | 0)
    if (y[k] !== 0) o[i] = x[j];
};
